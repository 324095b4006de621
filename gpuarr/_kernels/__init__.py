"""Turns a request into a launch: picks a kernel from `cl/`, its defines and its sizes."""
