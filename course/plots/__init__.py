"""Drawing shared by the lessons. Figures of one lesson alone are in a module named after it."""

from course.plots.classes import decision_regions, points
from course.plots.network import network
from course.plots.style import COLOURS, GREY, panels, slider

__all__ = ["COLOURS", "GREY", "decision_regions", "network", "panels", "points", "slider"]
