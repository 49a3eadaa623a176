import http.client
from base64 import b64encode
from contextlib import closing

import pytest

from bonsai.capture.browser.proxy import USER, GuardedProxy
from bonsai.capture.deadline import Deadline
from bonsai.capture.guard import Guard


@pytest.mark.parametrize("method", ["GET", "CONNECT"])
def test_the_proxy_serves_only_a_client_that_has_its_password(web, method):
    target = web.add("/") if method == "GET" else f"127.0.0.1:{web.port}"

    def status(password):
        encoded = b64encode(f"{USER}:{password}".encode()).decode()
        headers = {"Proxy-Authorization": f"Basic {encoded}"} if password else {}
        with closing(http.client.HTTPConnection(*proxy.server_address)) as client:
            client.request(method, target, headers=headers)
            with client.getresponse() as response:
                return response.status

    with GuardedProxy(Guard(["127.0.0.1"]), Deadline(30), 10_000) as proxy:
        assert (status(None), status("wrong"), proxy.contacted) == (407, 407, set())
        assert status(proxy.password) == 200
    assert not any("proxy-authorization" in request.headers for request in web.requests)
