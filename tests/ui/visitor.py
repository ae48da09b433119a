"""Drive the dashboard under AppTest as a visitor would."""

import json
from unittest.mock import patch

import pandas as pd
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.testing.v1 import AppTest

from infogain.ui.widgets.editor import with_edits
from infogain.ui.widgets.text import literal
from tests.tables import ROOT

PAGES = ["data", "entropy", "ranking", "tree", "boosting", "change", "decide"]
TABS = {
    "data": ["rows", "columns", "python"],
    "entropy": ["working", "python"],
    "ranking": ["why", "warnings", "pairs", "table", "python"],
    "tree": ["step", "node", "scores", "rules", "python"],
    "boosting": ["this", "all", "hard", "regions", "python"],
    "change": ["working", "parts", "python"],
    "decide": ["counts", "profit", "segments", "compare", "use"],
}
TOOLS = ["distribution", "coding", "split", "columns"]
INPUTS = ["selectbox", "multiselect", "number_input", "slider", "text_input", "toggle", "button_group"]


def links_to_views(page):
    tools = [{"tool": tool} for tool in TOOLS] if page == "entropy" else []
    return tools + [{f"{page}_tab": tab} for tab in TABS[page]]


def few_rounds(page):
    """Parameters for a sweep. Decide's comparison would otherwise seek the best rounds in every fold."""
    return {"gradient_rounds": 10} if page == "decide" else {}


def name_of(widget):
    return (widget.key or "").rsplit("--", 1)[0]


def data_of(component):
    return json.loads(component.json or component.mixed.json)


class Visitor:
    def __init__(self, page="data", /, **link):
        self.app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=120)
        self.go(page, **link)

    def run(self):
        self.app.run()
        assert not self.app.exception, [*self.app.exception[0].stack_trace, self.app.exception[0].message]
        return self

    def go(self, page, /, **link):
        self.app.switch_page(f"pages/{page}.py")
        self.app.query_params = {name: str(value) for name, value in link.items()}
        return self.run()

    def views(self, page):
        """Open each of a page's tabs or tools in turn."""
        for link in links_to_views(page):
            yield self.go(page, **link)

    def upload(self, content, name="mine.csv", key="upload", answers=True):
        """Hand over a file. If the page asks what to explain, the visitor `answers` with the likeliest."""
        content = content.encode() if isinstance(content, str) else content
        next(w for w in self.app.file_uploader if name_of(w) == key).set_value((name, content, "text/csv"))
        self.run()
        return self.explain(self.offered[0]) if answers and self.offered else self

    @property
    def offered(self):
        """The columns that the page offers to explain."""
        names = map(name_of, self.app.button)
        return [name.removeprefix("explain ") for name in names if name.startswith("explain ")]

    def explain(self, column):
        next(button for button in self.app.button if name_of(button) == f"explain {column}").click()
        return self.run()

    def set(self, key, value):
        self.widget(key).set_value(value)
        return self.run()

    def widget(self, name):
        return next(w for kind in INPUTS for w in self.app.get(kind) if name in (w.key, name_of(w)))

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    def download(self, label):
        """The content of the file that a click on a download button gives."""
        with patch("streamlit.download_button") as button:
            self.click(label)
        return button.call_args.args[1]

    def edit(self, name, **edits):
        """Send what the browser sends after an edit in a grid. `edits` are in `st.data_editor`'s form."""
        grids = [*self.app.dataframe, *self.app.get("bidi_component")]
        grid = next(grid for grid in grids if f"-{name}_" in grid.proto.id)
        states = self.app._tree.get_widget_states()
        if grid.type == "bidi_component":
            shown = data_of(grid.proto)
            _, *rows = with_edits([shown["names"], *shown["rows"]], edits)
            states.widgets.add(id=grid.proto.id, json_value=json.dumps({"rows": rows}))
        else:
            nothing = {"edited_rows": {}, "added_rows": [], "deleted_rows": []}
            states.widgets.add(id=grid.proto.id, string_value=json.dumps(nothing | edits))
        self.app._run(states)
        assert not self.app.exception
        return self

    def hears(self, **message):
        """Send what the browser's storage says."""
        said = {"visit": self.to_store["visit"], "found": None, "troubles": {}} | message
        return self._trigger(self._keeper, "said", said)

    def paste(self, block):
        paste = next(c.proto for c in self.app.get("bidi_component") if c.proto.component_name == "paste")
        return self._trigger(paste, "pasted", block)

    def click_on(self, chart, value):
        components = (c.proto for c in self.app.get("bidi_component"))
        return self._trigger(next(c for c in components if data_of(c).get("name") == chart), "clicked", value)

    def on_stage(self, *action):
        stage = next(c.proto for c in self.app.get("bidi_component") if c.proto.component_name == "stage")
        return self._trigger(stage, "act", action)

    def _trigger(self, component, event, value):
        states = self.app._tree.get_widget_states()
        trigger = _make_trigger_id(component.id, "events")
        states.widgets.add(id=trigger, json_trigger_value=json.dumps([{"event": event, "value": value}]))
        self.app._run(states)
        assert not self.app.exception
        return self

    @property
    def _keeper(self):
        return next(c.proto for c in self.app.get("bidi_component") if c.proto.component_name == "storage")

    @property
    def to_store(self):
        return data_of(self._keeper)

    def returns(self, page="data"):
        """The same person after a reload."""
        tables = self.to_store["tables"].items()
        found = [{"key": key, "record": t["record"], "has_file": bool(t["name"])} for key, t in tables]
        return Visitor(page, **self.link).hears(found=found)

    @property
    def link(self):
        return {
            name: value[0] if isinstance(value, list) else value
            for name, value in self.app.query_params.items()
        }

    @property
    def headline(self):
        return self.app.subheader[0].value.strip("` ")

    @property
    def markdown(self):
        kinds = ["subheader", "markdown", "caption", "info", "warning", "error"]
        written = [element.value for kind in kinds for element in self.app.get(kind)]
        return written + [literal(sentence["words"]) for sentence in self.sent_to("sentence")]

    @property
    def text(self):
        return "\n".join(self.markdown)

    @property
    def errors(self):
        return " ".join(error.value for error in self.app.error)

    @property
    def tables(self):
        grids = [pd.DataFrame(grid["rows"]).rename(columns=str) for grid in self.sent_to("grid")]
        return grids + [table.value for table in self.app.dataframe]

    @property
    def figures(self):
        return [json.loads(chart["figure"]) for chart in self.sent_to("chart")]

    def sent_to(self, kind):
        return [data_of(c.proto) for c in self.app.get("bidi_component") if c.proto.component_name == kind]
