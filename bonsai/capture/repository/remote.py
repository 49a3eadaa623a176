"""Pointing git at a repository, so that it reaches that and nothing else."""

import os
import shlex
import subprocess
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.request import url2pathname

from bonsai.capture.address import Address, parse, shown
from bonsai.capture.browser.proxy import USER, GuardedProxy
from bonsai.capture.http.client import HttpClient, HttpRequest
from bonsai.capture.http.environment import trusted_authorities
from bonsai.capture.http.errors import explain
from bonsai.capture.http.status import failure
from bonsai.capture.records import Response
from bonsai.capture.repository.git import MAX_BYTES, Git, GitFailed
from bonsai.capture.repository.location import SshHost, ssh_host
from bonsai.config.programs import find_program
from bonsai.errors import FetchError, ask

CHECK_REPOSITORY = ask("Check the repository's address, and that `git ls-remote` can read it.")
_DISCOVERY = "/info/refs?service=git-upload-pack"
_SSH_OPTIONS = (
    "BatchMode=yes",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "ServerAliveInterval=10",
)


@contextmanager
def origin(git: Git, repository: str, client: HttpClient, local: bool) -> Iterator[None]:
    """Make `repository` the remote that is called origin."""
    if repository.lower().startswith(("http://", "https://", "git+http://", "git+https://")):
        with _over_http(git, repository.removeprefix("git+"), client):
            yield
        return
    if host := ssh_host(repository):
        url = repository.removeprefix("git+")
        git.variables |= {"GIT_ALLOW_PROTOCOL": "ssh", "GIT_SSH_VARIANT": "ssh"}
        git.variables["GIT_SSH_COMMAND"] = shlex.join(_ssh_command(host, git, client))
        client.authenticated = True
    else:
        is_url = repository.startswith("file://")
        url = os.path.abspath(url2pathname(repository[7:]) if is_url else repository)
        if not (local and os.path.isdir(url)):
            kinds = "an http(s) or ssh address" + (", or a folder" if local else "")
            message = f"{shown(repository)} is not {kinds}."
            raise FetchError(message, ask("Give the repository's https:// address."))
        git.variables["GIT_ALLOW_PROTOCOL"] = "file"
    git.settings["remote.origin.url"] = url
    yield


@contextmanager
def _over_http(git: Git, repository: str, client: HttpClient) -> Iterator[None]:
    address, credentials = _discover(repository, client, git)
    with GuardedProxy(client.guard, git.deadline, MAX_BYTES) as proxy:
        git.variables["GIT_ALLOW_PROTOCOL"] = "http:https"
        # Without this, git would read ~/.netrc.
        git.variables["HOME"] = str(git.folder)
        git.settings |= {
            "remote.origin.url": address.url,
            "http.proxy": f"http://{USER}:{proxy.password}@127.0.0.1:{proxy.server_address[1]}",
            "http.proxyAuthMethod": "basic",
            # git would send the credential on to the new host. `_discover` followed them.
            "http.followRedirects": "false",
            "http.lowSpeedLimit": "1000",
            "http.lowSpeedTime": str(max(round(client.settings.timeout), 1)),
        }
        for name, value in credentials.items():
            git.settings["http.extraHeader"] = f"{name}: {value}"
        if authorities := trusted_authorities():
            (git.folder / "authorities.pem").write_text(authorities, "ascii")
            git.settings["http.sslCAInfo"] = str(git.folder / "authorities.pem")
        elif os.name == "nt":
            git.settings["http.sslBackend"] = "schannel"
        try:
            yield
        except GitFailed:
            proxy.check_size()
            for reason in proxy.failures.values():
                raise reason from None
            raise


def _discover(repository: str, client: HttpClient, git: Git) -> tuple[Address, Mapping[str, str]]:
    """Where the repository is after redirects, and the credential that it accepts there."""
    url = parse(repository).url.partition("?")[0].rstrip("/")
    response = _advertisement(url, {}, client, git)
    url = response.url.removesuffix(_DISCOVERY)
    credentials = client.credential_for(parse(url), git.deadline)
    scheme, _, token = credentials.get("Authorization", "").partition(" ")
    if response.status == 401 and scheme == "Bearer":
        # GitHub and GitLab take a token for git only as a password, with any user name.
        password = b64encode(f"x-access-token:{token}".encode()).decode()
        credentials = {"Authorization": f"Basic {password}"}
        response = _advertisement(url, credentials, client, git)
        if parse(response.url).origin != parse(url).origin:
            credentials = client.credential_for(parse(response.url), git.deadline)
        url = response.url.removesuffix(_DISCOVERY)
    if response.status != 200:
        raise failure(response._replace(url=url))
    if "x-git-upload-pack-advertisement" not in response.headers.get("content-type", ""):
        message = f"{shown(url)} is not a repository that is served by git's smart HTTP protocol."
        raise FetchError(message, CHECK_REPOSITORY)
    return parse(url), credentials


def _advertisement(
    url: str, credentials: Mapping[str, str], client: HttpClient, git: Git
) -> Response:
    # Some hosts serve git only to a client that says it is git.
    agent = f"git/2 ({client.settings.user_agent})"
    headers = {"Git-Protocol": "version=2", "User-Agent": agent}
    request = HttpRequest(url + _DISCOVERY, headers=headers, credentials=credentials)
    with client.open(request, git.deadline) as (response, _):
        return response


def _ssh_command(host: SshHost, git: Git, client: HttpClient) -> list[str]:
    """ssh with the user's keys and aliases, held to the address that the guard checked."""
    program = find_program("ssh")
    if not program:
        raise FetchError("ssh was not found.", ask("Give the repository's https:// address."))
    port_option = ["-p", str(host.port)] if host.port else []
    printed = git.deadline.run(
        lambda: subprocess.run(
            [program, "-G", *port_option, host.name], stdin=subprocess.DEVNULL, capture_output=True
        )
    )
    lines = printed.stdout.decode(errors="replace").splitlines()
    settings = dict(line.split(" ", 1) for line in lines if " " in line)
    name, port = settings.get("hostname", host.name), int(settings.get("port", host.port or 22))
    options = [*_SSH_OPTIONS, f"ConnectTimeout={max(round(client.settings.timeout), 1)}"]
    if "proxyjump" in settings or "proxycommand" in settings:
        client.guard.check(name, port, git.deadline)
    else:
        try:
            addresses = client.guard.resolve(name, port, git.deadline)
        except OSError as error:
            raise explain(error, parse(f"https://{host.name}")) from error
        known_as = settings.get("hostkeyalias", name if port == 22 else f"[{name}]:{port}")
        address = min(addresses, key=lambda each: ":" in each)  # IPv4 is the likelier to work.
        options += [f"HostName={address}", f"HostKeyAlias={known_as}"]
    return [program, *(f"-o{option}" for option in options)]
