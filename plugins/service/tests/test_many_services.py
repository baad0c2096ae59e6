import psutil

from symtest import Context
from symtest_service import lease_port

SERVER = """
import socket, sys
server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
while True:
    with server.accept()[0] as client:
        if client.recv(999):
            client.sendall(b"HTTP/1.0 200 OK\\r\\n\\r\\n" + open("name", "rb").read())
"""


def test_two_hundred_tests_each_get_their_own_service(project):
    script = project.write("server.py", SERVER)
    project.write(
        "symtest.yaml",
        """
        txtar: {fixtures: [s], http: "${s.url}"}
        fixtures: {s: {type: service, command: [python3, -S, "${root}/server.py", "${port}"], ready: {port: true}}}
    """,
    )
    for number in range(200):
        project.write(
            f"{number}.txtar", f"http get /\nresp body equals {number}\n-- name --\n{number}\n"
        )
    assert "200 passed" in project.symtest("run", "-j8").stdout
    assert not [
        each
        for each in psutil.process_iter(["cmdline"])
        if str(script) in (each.info["cmdline"] or ())
    ]


def test_a_leased_port_is_not_given_again(context, monkeypatch):
    monkeypatch.setattr("random.SystemRandom.sample", lambda self, ports, count: ports[5000:5200])
    with Context(context.session) as other:
        assert len({lease_port(each) for each in (context, other) * 20}) == 40
