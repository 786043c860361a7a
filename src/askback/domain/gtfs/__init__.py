"""Timetables: a GTFS feed, indexed in SQLite and searched for journeys."""

from askback.domain.gtfs.timetable import Timetable, open_timetable

__all__ = ["Timetable", "open_timetable"]
