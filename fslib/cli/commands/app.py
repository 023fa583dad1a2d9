"""Start the app."""

import os
import socket
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from pathlib import Path

from fslib.errors import InputError
from fslib.study.compiling import compile_in_background

_PACKAGE = Path(__file__).parents[2]
LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8501, 8600)


def main(options: Namespace) -> None:
    """The other settings, which keep it private, are in the .streamlit folder beside app.py."""
    from streamlit.web import cli

    folder = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
    if options.hostname and not options.shared:
        raise InputError("--hostname lets other people in, so it needs --shared.")
    port = _port(options.port)
    os.environ["FSLIB_SHARED"] = "1" if options.shared else ""
    hosts = [f"--server.allowedHosts={host}" for host in (LOOPBACK, "localhost", options.hostname) if host]
    compile_in_background()
    threading.Thread(target=_announce, args=[port, not options.no_browser], daemon=True).start()
    settings = [f"--server.port={port}", f"--server.address={LOOPBACK}", "--server.headless=true", *hosts]
    sys.exit(cli.main(["run", str(folder / "app.py"), *settings], prog_name="streamlit"))


def _port(wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 2**16:
        raise InputError(f"A port is a number from 1 to 65535, not {wanted}.")
    candidates = USUAL_PORTS if wanted is None else [wanted]
    for port in candidates:
        if _free(port):
            return port
    raise InputError(f"Port {candidates[0]} is in use. Choose another with --port.")


def _free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        try:
            probe.bind((LOOPBACK, port))
        except OSError:
            return False
    return True


def _announce(port: int, browser: bool) -> None:
    """Announce the app once the server answers."""
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                break
        time.sleep(0.2)
    print(f"fslib is at http://{LOOPBACK}:{port}  (Ctrl+C stops it)", flush=True)
    if browser:
        webbrowser.open(f"http://{LOOPBACK}:{port}")
