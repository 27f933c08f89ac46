"""Proxies and certificates. The proxy here ignores the host asked for, and goes to our server."""

import asyncio
import json
import socket
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from playloom.runtime.assets.image_model import ImageModel
from playloom.runtime.assets.paid_requests import Bill
from playloom.runtime.integrations.mcp.client import probe_servers
from playloom.runtime.providers.client import Client
from playloom.runtime.providers.wire import Prompt
from playloom.runtime.records.errors import ProviderError, ProviderSetupError
from playloom.runtime.records.messages import UserTurn
from playloom.runtime.settings.endpoints import resolve_model
from playloom.runtime.settings.user import Settings
from playloom.runtime.tools import web

from tests.support.endpoint import Endpoint

HOSTED = "http://model.invalid/v1"


def settings(url):
    return Settings(retries=0, providers={"far": {"base_url": url}}, art={"model": "far/brush"})


async def ask(url):
    async with Client(resolve_model(settings(url), "far/m")) as client:
        return (await client.complete(Prompt("Be brief.", [UserTurn("hi")]))).text


async def paint(url):
    await ImageModel(settings(url)).generate("a cat", [], "square", False, Bill())


async def copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()


@pytest.fixture
async def socks(endpoint):
    """Its address, and the hosts that it was asked for."""
    hosts = []

    async def serve(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\x05\x00")
        if (await reader.readexactly(4))[3] == 1:
            hosts.append(str(ip_address((await reader.readexactly(6))[:4])))
        else:
            length = (await reader.readexactly(1))[0]
            hosts.append((await reader.readexactly(length + 2))[:-2].decode())
        writer.write(b"\x05\x00\x00\x01\x7f\x00\x00\x01\x00\x00")
        far = await asyncio.open_connection(*endpoint._server.server_address)
        await asyncio.gather(copy(reader, far[1]), copy(far[0], writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", hosts


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
async def test_a_socks_proxy_is_used(endpoint, socks, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{socks[0]}/")
    endpoint.script("Through.", "Direct.")
    assert [await ask(HOSTED), await ask(endpoint.url)] == ["Through.", "Direct."]
    assert set(socks[1]) == {"model.invalid"}


async def test_a_proxy_that_is_not_used_is_not_judged(endpoint, socks, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://{socks[0]}")
    monkeypatch.setenv("HTTP_PROXY", f"socks5://{socks[0]}")
    endpoint.script("Through.")
    assert await ask(HOSTED) == "Through."


def test_no_proxy_exempts_a_host(socks, monkeypatch):
    from playloom.runtime.providers.network import proxy_for

    monkeypatch.setenv("ALL_PROXY", f"socks5://{socks[0]}")
    monkeypatch.setenv("NO_PROXY", "fd00::/8, .home.invalid")
    assert proxy_for("http://gpu.home.invalid:8000/v1") is None
    assert proxy_for(HOSTED).url.scheme == "socks5"


@pytest.mark.parametrize("use", [ask, paint])
@pytest.mark.parametrize("scheme", ["socks4", "socks5"])
async def test_a_proxy_that_fails_is_named_without_its_password(monkeypatch, use, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            "ALL_PROXY", f"{scheme}://me:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        )
        with pytest.raises(ProviderError, match="ALL_PROXY") as caught:
            await use(HOSTED)
    assert "hunter2" not in str(caught.value)


@pytest.fixture
def self_signed(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    hosts = [x509.IPAddress(ip_address("127.0.0.1")), x509.DNSName("page.invalid")]
    address = x509.SubjectAlternativeName(hosts)
    day, pem = timedelta(days=1), serialization.Encoding.PEM
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (path := tmp_path / "own.pem").write_bytes(certificate.public_bytes(pem) + private)
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Endpoint()
    context.load_cert_chain(path)
    server._server.socket = context.wrap_socket(server._server.socket, server_side=True)
    with server:
        server.script("Trusted.")
        yield server.url.replace("http:", "https:"), path


@pytest.mark.parametrize("use", [ask, paint])
async def test_a_certificate_error_names_the_variable_that_mends_it(self_signed, monkeypatch, use):
    url, path = self_signed
    with pytest.raises(ProviderSetupError, match="set SSL_CERT_FILE"):
        await use(url)
    monkeypatch.setenv("SSL_CERT_FILE", f"{path}.missing")
    with pytest.raises(ProviderSetupError, match="Cannot read certificates from SSL_CERT_FILE"):
        await use(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    assert await ask(url) == "Trusted."


def test_the_socks_library_is_needed_only_for_a_socks_proxy(endpoint):
    endpoint.script("Direct.")
    program = (
        "import asyncio, sys; sys.modules['socksio'] = None\n"
        f"from {Client.__module__} import Client\n"
        "from playloom.runtime.settings.endpoints import Endpoint\n"
        f"client = Client(Endpoint('far', 'm', 'openai-chat', '{endpoint.url}'))\n"
        "print(*asyncio.run(client.models()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "other scripted\n"


async def test_a_proxy_that_does_not_speak_socks_is_named(monkeypatch):
    async def answer(reader, writer):
        await reader.read(3)
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        with pytest.raises(ProviderError, match="ALL_PROXY"):
            await ask(HOSTED)


@pytest.mark.parametrize("host", ["0.0.0.0", "127.0.1.1", "[::1]", "localhost"])
def test_this_machine_is_never_reached_through_a_proxy(monkeypatch, host):
    from playloom.runtime.providers.network import proxy_for

    monkeypatch.setenv("ALL_PROXY", "socks5://proxy.invalid:1080")
    assert proxy_for(f"http://{host}:8000/v1") is None


@pytest.fixture
def public_name(monkeypatch):
    """`page.invalid` leads to our own server, which stands in for a public one."""
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.0.1", *a, **k))
    monkeypatch.setattr(web, "is_public", lambda address: True)


async def test_a_web_page_is_read_through_the_proxy(endpoint, socks, public_name, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks://{socks[0]}")
    url = endpoint.url.replace("127.0.0.1", "page.invalid")
    assert "scripted" in await web.fetch(f"{url}/models")
    assert socks[1] == ["127.0.0.1"]  # the address that was checked


async def test_a_web_page_is_read_through_a_company_proxy(self_signed, public_name, monkeypatch):
    url, path = self_signed
    url, port, asked = url.replace("127.0.0.1", "page.invalid"), urlsplit(url).port, []

    async def tunnel(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        far = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, far[1]), copy(far[0], writer), return_exceptions=True)

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as server:
        monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{server.sockets[0].getsockname()[1]}")
        with pytest.raises(ProviderSetupError, match="set SSL_CERT_FILE"):
            await web.fetch(f"{url}/models")
        monkeypatch.setenv("SSL_CERT_FILE", str(path))
        assert "scripted" in await web.fetch(f"{url}/models")
    assert asked == [f"page.invalid:{port}"] * 2


async def mcp_failure(home, url):
    """The model's endpoint is no MCP server, so one that is reached answers 404."""
    (home / "mcp.json").write_text(json.dumps({"mcpServers": {"far": {"url": f"{url}/mcp"}}}))
    [server] = await probe_servers(home)
    return server.detail


async def test_an_mcp_server_is_reached_through_the_proxy(home, socks, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks://{socks[0]}")
    assert "HTTP 404" in await mcp_failure(home, HOSTED)
    assert set(socks[1]) == {"model.invalid"}


async def test_an_mcp_servers_certificate_error_names_the_variable(home, self_signed, monkeypatch):
    url, path = self_signed
    assert "set SSL_CERT_FILE" in await mcp_failure(home, url)
    monkeypatch.setenv("SSL_CERT_FILE", f"{path}.missing")
    assert "Cannot read certificates from SSL_CERT_FILE" in await mcp_failure(home, url)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    assert "HTTP 404" in await mcp_failure(home, url)
