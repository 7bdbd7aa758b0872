"""The HTTP server at its limit of connections."""
import signal
import socket
from urllib.parse import urlsplit

from harness import PATIENCE, call

MAX_CONNECTIONS = 512


def test_the_server_listens_again_when_every_connection_ends_at_once(bot):
    bot.configure("")
    address = "127.0.0.1", urlsplit(bot.serve()).port
    idle = [socket.create_connection(address) for _ in range(MAX_CONNECTIONS + 1)]
    bot.wait_for_log("connections are open")
    bot.process.send_signal(signal.SIGSTOP)
    for connection in idle:
        connection.close()
    bot.process.send_signal(signal.SIGCONT)

    with socket.create_connection(address, timeout=PATIENCE) as probe:
        probe.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert probe.recv(12) == b"HTTP/1.1 200"
    assert call(bot.url, "/healthz")[0] == 200
    assert bot.log.count(f"{MAX_CONNECTIONS} connections are open") == 1
