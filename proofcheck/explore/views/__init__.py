"""The parts of the page, as HTML. Whatever a user wrote enters through `report.html.markup`."""
