// What stands under a heading. Each function draws one class of document.py.

#let ink = rgb("#1d3a5f")
#let grey = luma(90)
#let hairline = 0.4pt + luma(190)
// The bars differ too, so that the marks survive a black and white printer.
#let tones = (
  "reading": (colour: rgb("#1f6b6b"), wash: none, dash: "dotted"),
  "house rule": (colour: rgb("#8a5200"), wash: rgb("#fcf5e6"), dash: "solid"),
  "amendment": (colour: rgb("#5b3a8c"), wash: rgb("#f4f0fa"), dash: "densely-dashed"),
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

#let paragraph(it) = if it.mark.tone == "plain" {
  text(size: if it.is_listing { 0.86em } else { 1em }, par(words(it.text)))
} else if it.mark.tone == "history" {
  block(above: 1.1em, text(size: 0.86em, fill: grey, par(words(it.text))))
} else {
  let tone = tones.at(it.mark.tone)
  block(
    width: 100%,
    spacing: 0.75em,
    fill: tone.wash,
    stroke: (left: (paint: tone.colour, thickness: 1.5pt, dash: tone.dash)),
    inset: (left: 0.75em, right: 0.4em, y: if tone.wash == none { 0.25em } else { 0.45em }),
    text(size: 0.95em, par(small-label(it.mark.label, tone.colour) + h(0.5em) + words(it.text))),
  )
}

#let grid-of(it, rows) = table(
  columns: it.numeric.len(),
  align: it.numeric.map(is-number => if is-number { right } else { left }),
  inset: (x: 0.5em, y: 0.38em),
  stroke: (x, y) => (bottom: if y == 0 { 0.7pt + ink } else { hairline }),
  table.header(..it.header.cells.map(cell => table.cell(
    align: bottom,
    text(weight: "semibold", fill: ink, words(cell)),
  ))),
  ..rows.map(row => row.cells.map(cell => table.cell(breakable: false, words(cell)))).flatten(),
)

// A long, narrow table is cut into panels that stand side by side.
#let data-table(it) = {
  set text(size: 0.9em, number-width: "tabular")
  set par(justify: false, leading: 0.45em)
  let title = block(sticky: true, below: 0.35em, strong(words(it.title)) + tag(it.mark))
  block(spacing: 1.4em, layout(space => {
    let gap = 1.2em.to-absolute()
    let whole = measure(grid-of(it, it.rows))
    let fitting = calc.floor((space.width + gap) / (whole.width + gap))
    let panels = calc.clamp(calc.min(fitting, calc.ceil(it.rows.len() / 9)), 1, 4)
    let is-short = it.rows.len() <= 12 * panels
    block(breakable: not is-short, title + if panels == 1 { grid-of(it, it.rows) } else {
      let chunks = it.rows.chunks(calc.ceil(it.rows.len() / panels))
      grid(columns: chunks.len(), column-gutter: gap, ..chunks.map(rows => grid-of(it, rows)))
    })
  }))
}

#let example(it) = block(inset: (left: 0.8em), spacing: 1em, text(size: 0.92em, par({
  small-label("Example", grey)
  h(0.5em)
  text(weight: "semibold", words(it.title) + ".")
  " "
  words(it.text)
})))

#let logic(it) = block(width: 100%, fill: luma(246), inset: 0.6em, {
  set text(font: "DejaVu Sans Mono", size: 0.64em)
  set par(justify: false, leading: 0.5em, spacing: 0.5em, hanging-indent: 5em)
  for line in it.lines {
    // Spaces that cannot collapse keep the indentation and the columns of a table.
    let shown = line.tokens.map(((sort, stretch)) => text(
      fill: if line.change == "" { syntax.at(sort, default: black) } else { changes.at(line.change) },
      weight: if sort == "keyword" { "bold" } else { "regular" },
      stretch.replace(regex("  +"), spaces => "\u{a0}" * spaces.text.len()),
    ))
    par(changed(line.change, shown.join()) + "\u{a0}")
  }
})

#let diagram(it) = layout(space => {
  let picture = image(bytes(it.svg), format: "svg", alt: "The phases of the game")
  let size = measure(picture)
  let ratio = calc.min(1, space.width / size.width, 20cm / size.height)
  align(center, scale(ratio * 100%, reflow: true, picture))
})

#let blocks(items) = for it in items {
  if it.kind == "paragraph" { paragraph(it) }
  if it.kind == "bullets" { list(spacing: 0.9em, tight: false, ..it.items.map(words)) }
  if it.kind == "table" { data-table(it) }
  if it.kind == "example" and not it.is_extra { example(it) }
  if it.kind == "logic" { logic(it) }
  if it.kind == "diagram" { diagram(it) }
}
