"""A running coordinator, with the command line and a gRPC client for it."""

import contextlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc
import psutil

from bench.common.errors import BenchError
from bench.common.paths import ROOT


class Server:
    def __init__(self, binary: Path, store: Path, process_id: int) -> None:
        self._binary, self._store, self._process_id = binary, store, process_id
        access = json.loads((store / "access.json").read_text())
        credentials = grpc.composite_channel_credentials(
            grpc.ssl_channel_credentials(access["certificate"].encode()),
            grpc.access_token_call_credentials(access["token"]),
        )
        options = [("grpc.ssl_target_name_override", "faultgrid"), ("grpc.enable_http_proxy", 0)]
        sys.path.append(str(ROOT / "proto"))
        self.messages, services = grpc.protos_and_services("faultgrid/v1/catalog.proto")
        self.catalogs = services.CatalogServiceStub(
            grpc.secure_channel(access["address"], credentials, options)
        )

    def run(self, *arguments: str | Path) -> str:
        command = [self._binary, *arguments, "--store", self._store]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            raise BenchError(f"faultgrid {arguments[0]} failed:\n{done.stderr}")
        return done.stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--format", "json"))

    def cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self._process_id).cpu_times()[:2]))

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self._process_id}/status").read_text()
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


@contextlib.contextmanager
def serving(binary: Path, store: Path, threads: int) -> Iterator[Server]:
    command = [os.fspath(binary), "serve", "--store", os.fspath(store), "--threads", str(threads)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            if not any("--access" in line for line in process.stderr or []):
                raise BenchError("faultgrid serve failed")
            yield Server(binary, store, process.pid)
        finally:
            process.terminate()
