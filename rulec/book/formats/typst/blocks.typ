// What stands under a heading. Each function draws one class of document.py.

#let ink = rgb("#1d3a5f")
#let grey = luma(90)
#let hairline = 0.4pt + luma(190)
// The bars differ too, so that the marks survive a black and white printer.
#let tones = (
  "reading": (colour: rgb("#1f6b6b"), wash: none, dash: "dotted"),
  "house rule": (colour: rgb("#8a5200"), wash: rgb("#fcf5e6"), dash: "solid"),
  "amendment": (colour: rgb("#5b3a8c"), wash: rgb("#f4f0fa"), dash: "densely-dashed"),
  "machinery": (colour: grey, wash: none, dash: "solid"),
)
#let changes = (added: rgb("#12662d"), struck: rgb("#b3261e"))
#let syntax = (keyword: ink, text: rgb("#12662d"), number: rgb("#b3261e"), comment: grey)

#let changed(change, body) = if change == "" { body } else {
  text(fill: changes.at(change), if change == "added" { underline(body) } else { strike(body) })
}

#let words(spans) = spans.map(span => {
  let body = [#span.text]
  if span.style == "strong" { body = strong(body) }
  if span.style == "emphasis" { body = emph(body) }
  body = changed(span.change, body)
  if span.link == "" { body } else { link(label(span.link), box(text(fill: ink, body))) }
}).sum(default: [])

#let small-label(body, colour) = text(fill: colour, weight: "semibold", tracking: 0.02em, smallcaps(body))

#let tag(mark) = if mark.label != "" {
  h(0.6em)
  text(size: 0.85em, style: "normal", small-label(mark.label, tones.at(mark.tone).colour))
}

#let is-short(spans) = spans.map(span => span.text.len()).sum(default: 0) < 450

// A short rule stays on the page of the reading or house rule that qualifies it.
#let paragraph(it, is-qualified) = if it.mark.tone == "plain" {
  let body = text(size: if it.is_listing { 0.86em } else { 1em }, par(words(it.text)))
  block(sticky: is-qualified and is-short(it.text), body)
} else if it.mark.tone == "amendment" and it.mark.label != "Amendment" {
  let source = text(size: 0.8em, small-label(it.mark.label, tones.amendment.colour))
  block(par(words(it.text) + h(0.5em) + box(source)))
} else {
  let tone = tones.at(it.mark.tone)
  block(
    width: 100%,
    breakable: not is-short(it.text),
    spacing: 0.75em,
    fill: tone.wash,
    stroke: (left: (paint: tone.colour, thickness: 1.5pt, dash: tone.dash)),
    inset: (left: 0.75em, right: 0.4em, y: if tone.wash == none { 0.25em } else { 0.45em }),
    text(size: 0.95em, par(small-label(it.mark.label, tone.colour) + h(0.5em) + words(it.text))),
  )
}

#let column-head(cell) = text(weight: "semibold", fill: ink, words(cell))

#let rows-down(it, rows, is-tight: false) = table(
  columns: it.numeric.len(),
  align: it.numeric.map(is-number => if is-number { right } else { left }),
  stroke: (x, y) => (bottom: if y == 0 { 0.7pt + ink } else { hairline }),
  table.header(..it.header.cells.zip(it.numeric).map(((cell, is-number)) => table.cell(align: bottom, {
    show " ": space => if is-tight and is-number { linebreak() } else { space }
    column-head(cell)
  }))),
  ..rows.map(row => row.cells.map(cell => table.cell(breakable: not is-short(cell), words(cell)))).flatten(),
)

#let rows-across(it) = table(
  columns: it.rows.len() + 1,
  align: (x, y) => if x == 0 { left } else { right },
  stroke: (x, y) => (bottom: if y == 0 { 0.7pt + ink } else { hairline }),
  ..it.header.cells.enumerate().map(((place, cell)) => (
    column-head(cell),
    it.rows.map(row => words(row.cells.at(place))),
  )).flatten(),
)

// A few rows of numbers run across the page. A long, narrow table is cut into panels that stand
// side by side, and a wide one spreads into the `margin`.
#let data-table(it, margin) = block(spacing: 1.4em, {
  set text(size: 0.9em)
  set par(leading: 0.45em)
  set table(inset: (x: 0.5em, y: 0.38em))
  show regex(" [+−][0-9]"): figure => figure.text.replace(" ", "\u{a0}")
  let title = block(sticky: true, below: 0.45em, strong(words(it.title)) + tag(it.mark))
  layout(space => {
    let (gap, count) = (1.2em.to-absolute(), it.rows.len())
    let width = measure(rows-down(it, it.rows)).width
    let fitting = calc.floor((space.width + gap) / (width + gap))
    let panels = calc.clamp(calc.min(fitting, calc.ceil(count / 9)), 1, 4)
    let is-wide = width > 1.2 * space.width
    let body = if false not in it.numeric and measure(rows-across(it)).width <= space.width {
      rows-across(it)
    } else if panels == 1 {
      rows-down(it, it.rows, is-tight: is-wide)
    } else {
      let chunks = it.rows.chunks(calc.ceil(count / panels))
      grid(columns: chunks.len(), column-gutter: gap, ..chunks.map(rows => rows-down(it, rows)))
    }
    let is-long = measure(body, width: space.width).height > 6.5cm
    pad(left: if is-wide { -margin } else { 0pt }, block(breakable: is-long, title + body))
  })
})

#let example(it) = block(breakable: not is-short(it.text), inset: (left: 0.8em), spacing: 1em, text(size: 0.92em, par({
  small-label(if it.is_extra { "Test" } else { "Example" }, grey)
  h(0.5em)
  text(weight: "semibold", words(it.title) + ".")
  " "
  words(it.text)
})))

#let logic(it) = block(width: 100%, fill: luma(246), inset: 0.6em, {
  set text(font: "DejaVu Sans Mono", size: 0.64em)
  set par(justify: false, leading: 0.5em, spacing: 0.5em, hanging-indent: 5em)
  for line in it.lines {
    // Spaces that cannot collapse keep the indentation, and a table's columns if they fit.
    let (gaps, keep) = (regex("  +"), spaces => "\u{a0}" * spaces.text.len())
    let spaced(stretch) = if line.text.len() <= 84 { stretch.replace(gaps, keep) } else {
      stretch.replace(regex("^  +"), keep).replace(gaps, " ")
    }
    let shown = line.tokens.map(((sort, stretch)) => text(
      fill: if line.change == "" { syntax.at(sort, default: black) } else { changes.at(line.change) },
      weight: if sort == "keyword" { "bold" } else { "regular" },
      spaced(stretch),
    ))
    par(changed(line.change, shown.join()) + "\u{a0}")
  }
})

// A picture is drawn in units of 0.72 points, and shrinks to fit.
#let picture(svg, alt, room, tallest: 20cm) = {
  let drawn = image(bytes(svg), format: "svg", alt: alt)
  let size = measure(drawn)
  let wanted = float(svg.match(regex("width=\"([0-9.]+)\"")).captures.first()) * 0.72pt
  let width = calc.min(wanted, room, tallest * (size.width / size.height))
  box(image(bytes(svg), format: "svg", alt: alt, width: width))
}

#let diagram(it) = layout(space => align(center, picture(it.svg, "The course of a game", space.width)))

#let illustration(it) = block(
  width: 100%,
  spacing: 1.1em,
  stroke: (left: 0.7pt + ink),
  inset: (left: 0.8em, y: 0.2em),
  text(size: 0.92em, {
    block(sticky: true, below: 0.6em, small-label("Example", grey) + h(0.5em) + strong(words(it.title)))
    for scene in it.scenes {
      block(breakable: scene.pictures == (), spacing: 0.8em, width: 100%, {
        par(words(scene.text))
        if scene.pictures != () {
          block(above: 0.6em, width: 100%, layout(space => align(center, par(
            scene.pictures.map(each => picture(each.svg, each.words, space.width)).join(h(1.2em, weak: true)),
          ))))
        }
      })
    }
  }),
)

// Columns of even height, where they fit on one page.
#let balanced(count, body, gutter: 7mm) = layout(space => {
  let width = (space.width - gutter * (count - 1)) / count
  let height = measure(body, width: width).height / count + 3em.to-absolute()
  let fits = height < 19.5cm
  block(height: if fits { height } else { auto }, breakable: not fits, columns(count, gutter: gutter, body))
})

#let entries(it) = {
  set text(size: 0.88em)
  let is-brief = it.items.all(item => item.slice(2).all(span => span.link != "" or span.text == ", "))
  balanced(if is-brief { 3 } else { 2 }, it.items.map(item => block(
    breakable: false,
    spacing: if is-brief { 0.5em } else { 0.75em },
    par(hanging-indent: 1em, leading: 0.45em, words(item)),
  )).join())
}

#let is-note(it) = it.kind == "paragraph" and it.mark.tone == "history"

#let drawn(items, margin) = for (place, it) in items.enumerate() {
  let next = items.at(place + 1, default: (kind: none))
  if it.kind == "paragraph" { paragraph(it, next.kind == "entries" or (next.kind == "paragraph" and next.mark.label != "")) }
  if it.kind == "bullets" { list(spacing: 0.9em, tight: false, ..it.items.map(words)) }
  if it.kind == "entries" { entries(it) }
  if it.kind == "table" { data-table(it, margin) }
  if it.kind == "example" { example(it) }
  if it.kind == "illustration" { illustration(it) }
  if it.kind == "logic" { logic(it) }
  if it.kind == "diagram" { diagram(it) }
}

// Notes of history stand in the margin, beside the opening paragraphs. With no margin they follow.
#let blocks(items, margin: 0pt) = {
  let (notes, rest) = (items.filter(is-note), items.filter(it => not is-note(it)))
  if notes == () { return drawn(rest, margin) }
  if margin == 0pt { return drawn(rest, margin) + text(size: 0.8em, fill: grey, notes.map(it => par(words(it.text))).join()) }
  let count = rest.position(it => it.kind != "paragraph")
  if count == none { count = rest.len() }
  let aside = align(right, text(size: 0.7em, fill: grey, notes.map(it => par(leading: 0.4em, words(it.text))).join()))
  pad(left: -3cm, grid(columns: (2.6cm, 1fr), column-gutter: 4mm, aside, drawn(rest.slice(0, count), margin)))
  drawn(rest.slice(count), margin)
}
