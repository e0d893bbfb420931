"""A chart and a size → styled text. Nothing here knows about Textual or about colours."""
