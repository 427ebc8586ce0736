"""Peers for the jobs that people script by hand. Each is a program that imports only what its job needs."""
