"""The Hub protocol (version 2), by which draughts engines and their interfaces talk."""
