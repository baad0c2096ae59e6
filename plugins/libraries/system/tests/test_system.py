"""Both implementations pass these."""

import contextlib
import os
import subprocess
import sys
import threading

from symtest_system import files, programs
from symtest_system.pipes import Drain, Feed


def test_a_folders_lock_keeps_out_a_second_holder_until_it_is_closed(tmp_path):
    first, second = files.Lock.on_folder(tmp_path), files.Lock.on_folder(tmp_path / ".")
    assert first.take() and not second.take()
    first.close()
    assert second.take()
    second.close()
    assert list(tmp_path.iterdir()) == []


def test_a_shared_lock_admits_readers_only_and_its_file_goes_with_the_last(tmp_path):
    one, two, writer = (files.Lock.on_file(tmp_path / "lock") for _ in range(3))
    assert one.take(shared=True) and two.take(shared=True) and not writer.take()
    writer.close(), one.close()
    assert (tmp_path / "lock").exists()
    two.close()
    assert not (tmp_path / "lock").exists()


def test_a_lock_ends_with_its_process(tmp_path):
    holder = "import sys; from symtest_system import files; lock = files.Lock.on_folder(sys.argv[1]); print(lock.take(), flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", holder, tmp_path], **pipes) as process,
        contextlib.closing(files.Lock.on_folder(tmp_path)) as lock,
    ):
        assert process.stdout.readline().strip() == b"True" and not lock.take()
        process.kill()
        lock.wait()


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    (old := tmp_path / "old").write_bytes(b"old")
    (new := tmp_path / "new").write_bytes(b"new")
    with open(old, "rb") as reader:
        (closer := threading.Timer(0.3, reader.close)).start()
        files.replace(new, old)
        closer.join()
    assert old.read_bytes() == b"new" and not new.exists()


def test_named_pipes_carry_more_than_they_hold(tmp_path):
    data = os.urandom(1 << 20)
    copy = "import sys; data = open(sys.argv[1], 'rb').read(); open(sys.argv[2], 'wb').write(data)"
    with (
        contextlib.closing(Feed(tmp_path / "in")) as feed,
        contextlib.closing(Drain(tmp_path / "out")) as drain,
        subprocess.Popen([sys.executable, "-c", copy, feed.path, drain.path]),
    ):
        unsent, missing = memoryview(data), memoryview(back := bytearray(len(data)))
        while unsent:
            unsent = unsent[feed.write(unsent, 0.05) :]
        while missing:
            feed.finish()
            missing = missing[drain.read_into(missing, 0.05) :]
        assert back == data and feed.was_read()


def test_a_name_with_spaces_stays_one_word():
    assert programs.split(f"{programs.as_one_word(sys.executable + ' x')} b") == [
        sys.executable + " x",
        "b",
    ]
