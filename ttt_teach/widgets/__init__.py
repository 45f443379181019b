"""The notebook host: each public widget is a presenter, carried by anywidget."""
