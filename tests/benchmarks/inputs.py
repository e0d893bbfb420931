"""Seeded data files of several kinds."""

import numpy as np
import openpyxl


class Inputs:
    def __init__(self, folder):
        self.folder = folder

    def file(self, rows, kind="clean"):
        path = self.folder / f"{kind}-{rows}.{'xlsx' if kind == 'xlsx' else 'csv'}"
        if not path.exists():
            _write(path, *points(rows, kind), kind)
        return path


def points(rows, kind="clean"):
    random = np.random.default_rng(rows)
    x = random.uniform(0, 10, rows)
    if kind == "noise":
        return x, random.uniform(0, 10, rows)
    noise = random.standard_cauchy(rows) if kind == "outliers" else random.normal(0, 2, rows)
    return x, 3 * x + 5 + noise


def _write(path, x, y, kind):
    if kind == "xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [("x", "y"), *zip(x.tolist(), y.tolist(), strict=True)]:
            sheet.append(row)
        book.save(path)
        return
    header, form, left = "x,y", "{:.6f},{:.6f}", x.tolist()
    if kind == "full precision":
        form = "{!r},{!r}"
    elif kind == "dates":
        left = (np.datetime64("1990-01-01") + (x * 1000).astype(int)).astype(str).tolist()
        form = "{},{:.6f}"
    elif kind == "wide":
        header += "".join(f",c{n}" for n in range(48))
        form += ",1.25,text" * 24
    elif kind == "currency":
        form, y = '{:.6f},"${:,.2f}"', y * 100
    lines = [header, *map(form.format, left, y.tolist())]
    if kind == "one gap":
        lines[len(lines) // 2] = "1.5,"
    text = "\n".join(lines) + "\n"
    path.write_text(text.replace(",", ";").replace(".", ",") if kind == "decimal commas" else text)
