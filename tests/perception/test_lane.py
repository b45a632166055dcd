"""A lane's thread lasts as long as it is needed."""

import threading

from perception.lane import Lane


def test_a_lane_that_is_let_go_finishes_its_jobs_and_ends():
    lane, done = Lane("passing"), []
    (thread,) = [each for each in threading.enumerate() if each.name == "passing"]
    lane(lambda: done.append(1))
    del lane
    thread.join(30)
    assert (done, thread.is_alive()) == ([1], False)
