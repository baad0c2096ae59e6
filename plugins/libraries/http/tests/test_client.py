import socket
from concurrent.futures import ThreadPoolExecutor

from symtest import Call, Location
from symtest_http import Request, send


def test_only_what_was_asked_is_sent_and_loopback_skips_the_proxy(context):
    def serve():
        with server.accept()[0] as client:
            data = client.recv(9999)
            client.sendall(b"HTTP/1.0 204 No Content\r\n\r\n")
            return data

    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket() as deaf,
        ThreadPoolExecutor() as pool,
    ):
        deaf.bind(("127.0.0.1", 0))
        context.environment["http_proxy"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        host, seen = f"127.0.0.1:{server.getsockname()[1]}", pool.submit(serve)
        response = send(
            Request("get", f"http://{host}/a/../b?x=%20", (("X-A", "é"), ("X-A", "2"))), context, 9
        )
    assert response.status == 204
    assert (
        seen.result().decode()
        == f"GET /a/../b?x=%20 HTTP/1.1\r\nHost: {host}\r\nX-A: é\r\nX-A: 2\r\n\r\n"
    )


def test_a_head_stays_one_after_a_redirect_and_awaits_no_body(context):
    def serve():
        requests = []
        for answer in (b"302 Found\r\nLocation: /b", b"200 OK\r\nContent-Encoding: gzip"):
            with server.accept()[0] as client:
                requests.append(client.recv(9999).split()[:2])
                client.sendall(b"HTTP/1.1 %s\r\nContent-Length: 99\r\n\r\n" % answer)
        return requests

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        url, seen = f"http://127.0.0.1:{server.getsockname()[1]}/a", pool.submit(serve)
        context.perform(Call("http", Location("spec"), ("head", url), timeout=9))
    assert seen.result() == [[b"HEAD", b"/a"], [b"HEAD", b"/b"]]
    assert context.output.stdout.read_bytes() == b""
