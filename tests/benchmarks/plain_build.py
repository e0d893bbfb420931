"""The peer: the obvious Textual app, with a DataTable row and a NumPy pass for each step."""

import sys

import numpy as np
from textual.app import App
from textual.containers import Horizontal
from textual.widgets import DataTable, Static
from textual_plotext import PlotextPlot


class PlainBuild(App):
    CSS = "Horizontal, DataTable { height: 1fr; }"

    def compose(self):
        self.x, self.y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
        self.m, self.b, self.rate, self.costs = 0.0, 0.0, 1e-6, []
        self.status, self.table = Static(), DataTable()
        self.fit, self.cost = PlotextPlot(), PlotextPlot()
        yield from (self.status, Horizontal(self.fit, self.cost), self.table)

    def on_mount(self):
        self.table.add_columns("Steps", "m", "b", "dm", "db", "MSE")
        self.set_interval(1 / 60, self.step)

    def on_key(self, event):
        self.rate = 1.2e-6 if event.character == "+" else 1e-6
        self.status.update(f"α {self.rate * 1e6:g}e-6 ")

    def step(self):
        error = self.m * self.x + self.b - self.y
        dm, db = 2 * np.mean(error * self.x), 2 * np.mean(error)
        self.costs.append(float(np.mean(error**2)))
        self.table.add_row(len(self.costs), self.m, self.b, dm, db, self.costs[-1])
        self.table.scroll_end(animate=False)
        self.m, self.b = self.m - self.rate * dm, self.b - self.rate * db
        self.fit.plt.clear_data()
        self.fit.plt.scatter(self.x.tolist(), self.y.tolist())
        self.fit.plt.plot([0, 10], [self.b, 10 * self.m + self.b])
        self.cost.plt.clear_data()
        self.cost.plt.plot(self.costs)
        self.fit.refresh()
        self.cost.refresh()


PlainBuild().run()
