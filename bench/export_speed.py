"""Times `sqlscout ask --out` against `mysql --quick --batch`: export_speed.py PROGRAM SQL.

The MYSQL_* variables name the server. A scripted model writes the query, so the time is sqlscout's own.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

ROUNDS = 7


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        has_asked = any(message["role"] == "assistant" for message in messages)
        text = "These rows." if has_asked else f"```sql\n{sys.argv[2]}\n```"
        event = json.dumps({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]})
        self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: {event}\n\n".encode())


def seconds(command: list[str], variables: dict[str, str], output: str) -> float:
    with open(output, "wb") as file:
        start = time.perf_counter()
        code = subprocess.call(command, env=os.environ | variables, stdout=file)
    if code not in (0, 2):
        sys.exit(f"{command[0]} exited with {code}.")
    return time.perf_counter() - start


def main() -> None:
    program, sql = sys.argv[1:]
    model = HTTPServer(("127.0.0.1", 0), ScriptedModel)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        variables = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1",
            "SQLSCOUT_MODEL": "scripted",
            "XDG_STATE_HOME": folder,
            "MYSQL_PWD": os.environ["MYSQL_PASSWORD"],
        }
        login = [f"--{name}={os.environ['MYSQL_' + name.upper()]}" for name in ("host", "port", "user", "database")]
        commands = {
            "mysql": ["mysql", "--no-defaults", *login, "--ssl-mode=DISABLED", "--quick", "--batch", "-e", sql],
            "ask": [program, "ask", "--quiet", "All rows"],
            "ask --out": [program, "ask", "--quiet", "--out", f"{folder}/rows.csv", "All rows"],
        }
        variables["MYSQL_SSL_MODE"] = "DISABLED"
        rounds = [[seconds(line, variables, f"{folder}/out") for line in commands.values()] for _ in range(ROUNDS)]
    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name}: best {min(times):.2f} s, median {sorted(times)[ROUNDS // 2]:.2f} s")


if __name__ == "__main__":
    main()
