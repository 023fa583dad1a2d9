"""The script that AppTest runs, since app.py ends with a server object."""

from app import main

main()
