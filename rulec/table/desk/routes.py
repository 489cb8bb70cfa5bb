"""The desk's addresses. Its work is slow beside a card's, so all of it runs in threads."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from rulec.diagnostics import RulecError
from rulec.table.desk import (
    building,
    changing,
    editor,
    odds,
    precedents,
    publishing,
    review,
    rulebook,
)
from rulec.table.desk.state import RulesDesk, Visit
from rulec.table.forms import Context, Form
from rulec.table.web import attachment, draw, known, threaded, worded
from rulec.workflow import folders

# Screens and parts are drawn by the templates of their names.
_SCREENS: dict[str, Callable[[Visit], Context]] = {
    "rulebook": rulebook.screen,
    "rulings": precedents.screen,
    "suggestions": precedents.suggestions,
    "review": review.screen,
    "odds": odds.screen,
    "adopted": publishing.screen,
}
_PARTS: dict[str, Callable[[Visit], Context]] = {
    "sentences": building.sentences,
    "builder": building.builder,
    "trial": building.trial,
    "new-clause": lambda _: {},
    "illustration": rulebook.illustration,
    "editor": editor.editor,
    "checked": editor.check,
    "mistake": precedents.mistake,
}
_ACTIONS: dict[str, Callable[[Visit], str]] = {
    "value": changing.value,
    "cell": changing.cell,
    "add-row": changing.add_row,
    "remove-row": changing.remove_row,
    "reword": changing.reword,
    "add-clause": changing.add_clause,
    "remove-clause": changing.remove_clause,
    "rename-clause": changing.rename_clause,
    "table-card": changing.table_card,
    "build": building.build,
    "unbuild": building.unbuild,
    "describe": changing.describe,
    "undo": changing.undo,
    "discard": changing.discard,
    "take-back": changing.take_back,
    "save-logic": editor.save,
    "pick": precedents.pick,
    "one-off": precedents.one_off,
    "settle": precedents.settle,
    "owe": precedents.owe,
    "reopen": precedents.reopen,
    "confirm": review.confirm,
    "resolve": review.resolve,
    "adopt": review.adopt,
}
_MEDIA_TYPES = {"pdf": "application/pdf", "txt": "text/plain"}
_BOOKS = dict.fromkeys(("book", "changes", "card"))

Handler = Callable[[RulesDesk, Mapping[str, str], Form], Response]
"""Takes the parts of the path, and the request's fields."""


def desk_routes(desk: RulesDesk) -> list[Route]:
    def route(path: str, handler: Handler, method: str = "GET") -> Route:
        def locked(parts: Mapping[str, str], form: Form) -> Response:
            with desk.lock:
                return handler(desk, parts, form)

        return threaded(f"/rules{path}", locked, method)

    return [
        route("", _page),
        route("/{book}.{ending}", _download),
        route(
            "/view/{screen}",
            lambda desk, parts, form: JSONResponse({"html": _view(desk, parts["screen"], form)}),
        ),
        route("/part/{part}", _part, "POST"),
        route(
            "/completions",
            lambda desk, _, form: JSONResponse(editor.completions(Visit(desk, form))),
            "POST",
        ),
        route("/do/{action}", _act, "POST"),
        route("/{screen}", _page),
    ]


def _page(desk: RulesDesk, parts: Mapping[str, str], form: Form) -> Response:
    screen = known(_SCREENS, parts.get("screen", "rulebook"))
    desk.jobs.forget_failures()
    try:
        visit = Visit(desk, form)
        form = {**form, "ruleset": visit.ruleset, "draft": visit.draft.path.stem}
    except RulecError:
        visit = None
    html = _view(desk, screen, form)
    return HTMLResponse(
        draw("desk/page", desk=desk, visit=visit, screen=screen, form=dict(form), html=html)
    )


def _view(desk: RulesDesk, screen: str, form: Form) -> str:
    try:
        visit = Visit(desk, form)
        return draw(f"desk/{screen}", visit=visit, **_SCREENS[known(_SCREENS, screen)](visit))
    except RulecError as error:
        return draw("desk/trouble", problems=error.diagnostics)


def _part(desk: RulesDesk, parts: Mapping[str, str], form: Form) -> Response:
    name = known(_PARTS, parts["part"])
    visit = _own(desk, form) if name in ("editor", "checked") else Visit(desk, form)
    return JSONResponse({"html": draw(f"desk/{name}", visit=visit, **_PARTS[name](visit))})


def _act(desk: RulesDesk, parts: Mapping[str, str], form: Form) -> Response:
    action, screen = _ACTIONS[known(_ACTIONS, parts["action"])], form.get("screen", "rulebook")
    said = action(visit := _own(desk, form))
    if visit.next_page:
        return JSONResponse({"next": visit.next_page})
    html = _view(desk, screen, form)
    return JSONResponse({"said": worded(said), "html": html, "dialog": visit.next_dialog})


def _download(desk: RulesDesk, parts: Mapping[str, str], form: Form) -> Response:
    sort = known(_BOOKS, parts["book"])
    ending = known(_MEDIA_TYPES, parts["ending"])
    try:
        return attachment(
            *publishing.printed(Visit(desk, form), sort, ending), _MEDIA_TYPES[ending]
        )
    except RulecError as error:
        # A link leads here, so the browser shows the answer as a page.
        html = draw("desk/trouble", problems=error.diagnostics)
        page = draw("desk/page", desk=desk, visit=None, screen="trouble", form={}, html=html)
        return HTMLResponse(page, 422)


def _own(desk: RulesDesk, form: Form) -> Visit:
    """The first change makes the dealer's own copy of the bundled rules."""
    if not (visit := Visit(desk, form)).is_own:
        folders.init(Path())
        folders.own_folder(visit.ruleset)
        return Visit(desk, form)
    return visit
