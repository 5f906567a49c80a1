"""Judging each command by the controls of its time."""
