import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bonsai.capture.browser.renderer import Renderer
from bonsai.capture.browser.settle import Settling
from bonsai.capture.capturer import Capturer
from bonsai.capture.deadline import Deadline
from bonsai.capture.guard import Blocked, Guard
from bonsai.capture.http.client import HttpClient
from bonsai.capture.records import Settings, Validators
from bonsai.errors import FetchError
from tests.support.web import FILLER, Reply, page, serve


def shell(script):
    """An empty page whose script may call `show(text)`."""
    return (
        '<!doctype html><title>App</title><div id="app"></div><script>'
        f"const show = text => app.innerHTML = `<main><h1>App</h1><p>${{text}}</p><p>{FILLER}`;"
        f"{script}</script>"
    )


def test_a_shell_is_rendered_once_its_data_has_come(web, capture):
    web.add("/data", lambda handler: time.sleep(0.8) or Reply("Late words"))
    script = """show('Early words');
        setTimeout(async () => show(await (await fetch('/data')).text()), 600)"""
    found = capture(web.add("/", shell(script), etag='"shell"'))
    assert "Late words" in found.markdown
    assert (found.method, found.validators, found.notes) == ("browser_fallback", Validators(), ())


def test_workers_and_frames_are_waited_for_until_they_finish(web, capture):
    web.add("/data", lambda handler: time.sleep(0.8) or Reply("Late words"))
    work = "fetch('/data').then(answer => answer.text()).then(postMessage)"
    web.add("/work.js", work, type="text/javascript")
    web.add("/frame")
    script = """show('Early words'); new Worker('/work.js').onmessage = ({data}) => show(data);
        new SharedWorker('/work.js'); new Worker('/work.js').terminate();
        const frame = Object.assign(document.createElement('iframe'), {src: '/frame'});
        frame.sandbox = ''; document.body.append(frame)"""
    found = capture(web.add("/", shell(script)), rendered=True)
    assert ("Late words" in found.markdown, found.notes) == (True, ())


def test_a_short_page_is_content_but_a_stuck_one_is_not(web, capture, monkeypatch):
    monkeypatch.setattr("bonsai.capture.browser.settle._QUIET_WITHOUT_CONTENT", 0.5)
    app = '<div id="root"></div><p id="out">Loading…</p><script>{}</script>'.format
    short = "This option was removed in version two, and has no successor."
    assert short in capture(web.add("/", app(f"out.textContent = '{short}'"))).markdown
    with pytest.raises(FetchError, match="no readable content"):
        capture(web.add("/", app("crash()")))


def test_shadow_roots_are_read_in_place(web, capture):
    script = """show('<x-a><b slot="s">slotted</b><i slot="none">unshown</i></x-a>');
        const outer = document.querySelector('x-a').attachShadow({mode: 'open'});
        outer.innerHTML = 'Before <slot name="s">fallback</slot> <x-b></x-b>';
        outer.querySelector('x-b').attachShadow({mode: 'open'}).innerHTML = 'nested';
        alert('A dialog is no obstacle')"""
    markdown = capture(web.add("/", shell(script)), rendered=True).markdown
    assert "Before **slotted** nested\n" in markdown


def test_hash_routes_share_a_browser_and_no_state(web, capture):
    script = """show(`Route ${location.hash.slice(2)} after [${document.cookie}]`);
        document.cookie = 'seen=1'"""
    urls = [f"{web.add('/', shell(script))}#/{name}" for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(capture, urls))
    assert [found.url for found in pages] == urls
    for name, found in zip("abcd", pages, strict=True):
        assert f"Route {name} after" in found.markdown
        assert "seen" not in found.markdown


@pytest.mark.parametrize("answer", ["[1]", '{"url": "https://docs.test/", "html": "<p>Forged"}'])
def test_a_page_cannot_answer_in_place_of_our_scripts(web, capture, answer):
    script = f"""show('Own words'); const real = JSON.stringify;
        JSON.stringify = (value) => value.url ? '{answer}' : real(value)"""
    url = web.add("/", shell(script))
    found = capture(url, rendered=True)
    assert (found.url, found.title) == (url, "App")


def test_a_script_may_move_to_another_page(web, capture):
    new = web.add("/new")
    web.add("/hop", status=302, headers={"Location": "/new"})
    found = capture(web.add("/", shell("location.replace('/hop')")), rendered=True)
    assert (found.url, found.title) == (new, "Widgets")


def test_the_requests_of_a_page_that_was_left_are_not_waited_for(web, capture):
    with serve() as other:
        new = other.add("/", lambda handler: time.sleep(0.5) or Reply(page()))
        web.add("/data", lambda handler: time.sleep(2) or Reply("Too late"))
        script = f"location = '{new.replace('127.0.0.1', 'localhost')}'; fetch('/data')"
        with Capturer(Settings(allow_hosts=("127.0.0.1", "localhost"))) as capturer:
            found = capturer.capture(web.add("/", shell(script)), rendered=True)
    assert (found.title, found.notes) == ("Widgets", ())


def test_a_page_that_opens_an_app_is_still_read(web, capture):
    url = web.add("/", shell("show('Install it'); setTimeout(() => location = 'editor://x', 50)"))
    assert "Install it" in capture(url, rendered=True).markdown


def test_early_hints_do_not_give_a_site_the_proxys_password(web, capture):
    def hinted(handler):
        body = shell("fetch('/data').then(reply => reply.text()).then(show)")
        handler.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </>; rel=preconnect\r\n\r\n")
        head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {len(body)}"
        handler.wfile.write(f"{head}\r\n\r\n{body}".encode())
        handler.connection.settimeout(3)
        later.append(handler.rfile.peek())

    later = []
    web.add("/data", "Late words")
    assert "Late words" in capture(web.add("/", hinted), rendered=True).markdown
    assert later == [b""]


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Reply(shell("show('Text')"), 500), 500),
        (Reply("", 503), 503),
        (Reply("", 204), 204),
        (Reply("Who?", 401, headers={"WWW-Authenticate": "Basic"}), 401),
        (Reply("Who?", 407, headers={"Proxy-Authenticate": "Basic"}), 407),
        (Reply(shell("location = '/absent'")), 404),
    ],
)
def test_an_http_error_is_a_failure(web, capture, reply, status):
    with pytest.raises(FetchError) as caught:
        capture(web.add("/", reply), rendered=True)
    assert caught.value.status == status
    assert not any("authorization" in repr(request.headers) for request in web.requests)


def test_an_app_whose_data_fails_is_not_its_apology(web, capture):
    web.add("/data", status=503)
    apology = "app.innerHTML = '<h1>App</h1><p>Something went wrong on our side. Please reload.'"
    with pytest.raises(FetchError, match=r"503 .*/data"):
        capture(web.add("/", shell(f"fetch('/data').then(() => {apology})")))
    found = capture(web.add("/", shell("fetch('/data').then(() => show('Text'))")))
    assert any("failed with 503" in note for note in found.notes)


def test_a_cut_transfer_is_a_failure(web, capture):
    def cut(handler):
        head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 9999\r\n\r\n"
        handler.wfile.write(f"{head}{page()}".encode())

    with pytest.raises(FetchError, match="could not load"):
        capture(web.add("/", cut), rendered=True)


def test_what_is_not_html_is_read_as_it_is(web, capture):
    assert capture(web.add("/a.md", "# A\n", type="text/plain"), rendered=True).markdown == "# A\n"


def test_nothing_that_a_page_loads_gets_past_the_guard(web, capture, dns):
    dns({"inside.test": ["127.0.0.1"]})
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        port, udp_port = tcp.getsockname()[1], udp.getsockname()[1]
        web.add("/hop", status=302, headers={"Location": f"http://localhost:{port}/"})
        script = f"""
            for (const host of ['localhost', 'inside.test', '[::ffff:127.0.0.1]']) {{
                const place = `${{host}}:{port}`, url = `http://${{place}}/`;
                fetch(url); fetch(`https://${{place}}`); navigator.sendBeacon(url);
                new WebSocket(`ws://${{place}}`); new EventSource(url); window.open(url);
                new Worker(URL.createObjectURL(new Blob([`fetch('${{url}}')`])));
                for (const tag of ['script', 'iframe', 'img'])
                    document.head.appendChild(document.createElement(tag)).src = url;
            }}
            fetch('/hop');
            new WebTransport('https://127.0.0.1:{udp_port}');
            const peer = new RTCPeerConnection({{iceServers: [{{
                urls: ['stun:127.0.0.1:{udp_port}', 'turn:localhost:{port}?transport=tcp'],
                username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('');
            peer.setLocalDescription().then(() => setTimeout(show, 700, 'All tried'))"""
        found = capture(web.add("/", shell(script)), rendered=True)
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert "All tried" in found.markdown
    assert any("private address" in note for note in found.notes)


def test_loopback_on_another_port_is_guarded_too(web, chromium, failure):
    with serve() as other:
        url = web.add("/", shell(f"location = '{other.add('/')}'"))
        error = failure(url, rendered=True, allow_hosts=[f"127.0.0.1:{web.port}"])
    assert isinstance(error, Blocked)
    assert other.requests == []


def test_each_origin_gets_its_own_requests(web, capture):
    with serve() as other:
        data = other.add("/data", "From afar", headers={"Access-Control-Allow-Origin": "*"})
        script = f"fetch('{data}').then(answer => answer.text()).then(show)"
        assert "From afar" in capture(web.add("/", shell(script)), rendered=True).markdown


def test_the_proxy_and_authority_of_the_environment_are_used(
    secure_web, proxy, chromium, capturer, monkeypatch
):
    proxy.to = secure_web
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://me:pass@{proxy.place}")
    secure_web.add("/", shell("show('Tunnelled')"))
    assert "Tunnelled" in capturer().capture("https://docs.test/", rendered=True).markdown
    # The browser asked for nothing of its own.
    assert {head.split()[1] for head in proxy.heads} == {"docs.test:443"}
    assert all("Basic bWU6cGFzcw==" in head for head in proxy.heads)


def test_plain_http_goes_through_the_proxy_too(web, proxy, capture, monkeypatch):
    proxy.to = web
    monkeypatch.setenv("http_proxy", f"http://me:pass@{proxy.place}")
    web.add("http://docs.test/a?b=1", shell("show('Forwarded')"))
    assert "Forwarded" in capture("http://docs.test/a?b=1", rendered=True).markdown
    assert web.requests[0].headers["proxy-authorization"] == "Basic bWU6cGFzcw=="


def test_the_systems_authorities_are_trusted(
    secure_web, certificates, chromium, capturer, monkeypatch
):
    monkeypatch.delenv("SSL_CERT_FILE")
    paths = ssl.get_default_verify_paths()._replace(cafile=str(certificates / "ca.pem"))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    assert capturer().capture(secure_web.add("/"), rendered=True).title == "Widgets"


def test_an_untrusted_certificate_fails(secure_web, capture, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(FetchError, match="ERR_CERT"):
        capture(secure_web.add("/"), rendered=True)


def test_a_page_that_hangs_or_swells_does_not_spoil_the_next(web, chromium):
    client = HttpClient(Guard(["127.0.0.1"]), Settings())
    with closing(Renderer(max_bytes=50_000)) as renderer:
        with pytest.raises(FetchError, match="too large"):
            renderer.render(web.add("/", shell("show('a'.repeat(1e5))")), client, Deadline(30))
        with pytest.raises(FetchError, match="timed out"):
            renderer.render(web.add("/hang", shell("for (;;);")), client, Deadline(2))
        assert "/hang" in web.paths
        assert b"Widgets" in renderer.render(web.add("/"), client, Deadline(30)).response.body


@pytest.mark.parametrize(
    ("state", "done_at"),
    [
        (lambda now: (500, False, False), 0.3),
        (lambda now: (500, now < 2, False), 2.2),
        (lambda now: (0 if now < 4 else 500, False, False), 4.3),
        (lambda now: (500, False, now < 4), 4),
        (lambda now: (0, False, False), 5),
        (lambda now: (500, True, False), 10),
    ],
    ids=["ready", "busy", "late", "placeholder", "empty", "restless"],
)
def test_the_wait_follows_the_page(state, done_at):
    settling = Settling(last_moment=25)
    moments = (tenth / 10 for tenth in range(300))
    first = next(now for now in moments if settling.is_done(now, *state(now)))
    assert first == pytest.approx(done_at, abs=0.11)
