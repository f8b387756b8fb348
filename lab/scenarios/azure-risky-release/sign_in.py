"""Gives the provider a made-up token, which is all that it needs to plan. Ends with the recording."""

import base64
import json
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

CLAIMS = {"oid": "00000000-0000-0000-0000-000000000003", "tid": "00000000-0000-0000-0000-000000000002"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        claims = base64.urlsafe_b64encode(json.dumps(CLAIMS).encode()).decode().rstrip("=")
        self.send_response(200)
        self.end_headers()
        token = {"access_token": f"e30.{claims}.CANARY", "expires_in": "3600", "token_type": "Bearer"}
        self.wfile.write(json.dumps(token).encode())


server = HTTPServer(("127.0.0.1", 8642), Handler)
server.timeout = 1
# The caller goes on once the port is open.
if os.fork() == 0:
    for _ in range(300):
        if Path("plan.bin").exists():
            break
        server.handle_request()
