import getpass
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import settings

from armlattice.toolchain.compilers import CLANG
from armlattice.toolchain.targets import TARGETS
from support import armlattice, copy_sample

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture
def sample(tmp_path):
    return copy_sample(tmp_path)


@pytest.fixture(scope="session")
def park_run(tmp_path_factory):
    """The results and what was printed. Its users are in the xdist group "park2018"."""
    folder = tmp_path_factory.mktemp("with spaces") / "a b"
    folder.mkdir()
    run = ("run", "--paper", "park2018", "--target", "armv7", "--no-book")
    return folder / "results", armlattice(folder, *run).stdout


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """The book of the recorded runs. Its users are in the xdist group "recorded"."""
    folder = tmp_path_factory.mktemp("book")
    tools = [CLANG, *(tool for target in TARGETS.values() for tool in (target.gcc, target.qemu))]
    offline = dict.fromkeys(("http_proxy", "https_proxy"), "absent://")  # any download fails
    armlattice(folder, "book", **offline, **{tool.variable: "absent" for tool in tools})
    return folder / "results" / "book"


@pytest.fixture
def board(tmp_path):
    """The variables that point ssh at a server of the test's own, with a home of its own."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (sshd and shutil.which("ssh")):
        pytest.skip("openssh-server and openssh-client are not installed")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    for key in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "sshd").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nPasswordAuthentication no\nUsePAM yes\n"
        f'ForceCommand cd {tmp_path} && eval "$SSH_ORIGINAL_COMMAND"\n'
    )
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "config").write_text(
        f"Host board\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\n"
        f"IdentityFile {tmp_path}/user\nIdentitiesOnly yes\nUserKnownHostsFile {tmp_path}/known\n"
    )
    with subprocess.Popen([sshd, "-D", "-f", tmp_path / "sshd"]) as server:
        for _ in range(100):
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield server, {"ARMLATTICE_SSH_CONFIG": str(tmp_path / "config")}
        server.terminate()
