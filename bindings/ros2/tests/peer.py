"""The node as a process, and the rest of a ROS system as a participant of Cyclone DDS or of Fast DDS."""

import json
import math
import os
import signal
import socket
import subprocess
import time

import messages as m

if m.RMW == "cyclone":
    import cyclone_dds as dds
else:
    import fast_dds as dds

# Only so that a broken test ends.
PATIENCE_S = 60


def require_namespace():
    """DDS announces itself on every interface, so there must be none but the loopback of a new namespace."""
    names = [name for _, name in socket.if_nameindex()]
    outer = os.environ.get("HILLWISE_OUTER_NETWORK")
    if names != ["lo"] or outer in (None, os.readlink("/proc/self/ns/net")):
        raise RuntimeError(
            "DDS may start only in a network namespace of its own. Use bindings/ros2/tests/run."
        )


def until(look, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(0.01)
    return found


def header(frame="map", sec=0):
    return m.Header(m.Time(sec, 0), frame)


def turn(yaw_deg):
    return m.Quaternion(0, 0, math.sin(math.radians(yaw_deg) / 2), math.cos(math.radians(yaw_deg) / 2))


def pose(x, y, yaw_deg=0):
    return m.Pose(m.Point(x, y, 0), turn(yaw_deg))


def stamped(x, y, yaw_deg=0, frame="map", sec=0):
    return m.PoseStamped(header(frame, sec), pose(x, y, yaw_deg))


def link(parent, child, x, y, yaw_deg=0, z=0):
    return m.TransformStamped(header(parent), child, m.Transform(m.Vector3(x, y, z), turn(yaw_deg)))


def points(path):
    return [(it.pose.position.x, it.pose.position.y, it.pose.position.z) for it in path.poses]


class Node:
    def __init__(self, log, domain, arguments, variables, latched=()):
        """`latched` is published before the node starts."""
        require_namespace()
        self.log_file, self.readers, self.writers, self.seen = log, {}, {}, {}
        self.participant = dds.Participant(domain)
        for name, message in latched:
            self.writers[f"rt/{name}"] = dds.Writer(
                self.participant, f"rt/{name}", type(message), latched=True
            )
            self.writers[f"rt/{name}"].write(message)
        plain = {key: value for key, value in os.environ.items() if not key.startswith(("ROS_", "RMW_"))}
        with log.open("w") as stderr:
            self.process = subprocess.Popen(
                [os.environ["HILLWISE_ROS2"], *map(str, arguments)],
                env={
                    **plain,
                    "ROS_DOMAIN_ID": str(domain),
                    "RMW_IMPLEMENTATION": dds.RMW_IMPLEMENTATION,
                    **variables,
                },
                stderr=stderr,
            )

    def log(self):
        return self.log_file.read_text()

    def says(self, words):
        until(lambda: words in self.log() or self.process.poll() is not None, f"`{words}` in the log")
        assert words in self.log()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            self.participant.close()

    def reader(self, topic, kind, latched=True):
        if topic not in self.readers:
            self.readers[topic], self.seen[topic] = dds.Reader(self.participant, topic, kind, latched), []
            self.readers[topic].announce()
            until(self.readers[topic].matched, f"a publisher of {topic}")
        return self.readers[topic]

    def send(self, name, message):
        topic = f"rt/{name}"
        if topic not in self.writers:
            self.writers[topic] = dds.Writer(self.participant, topic, type(message), name == "tf_static")
            until(self.writers[topic].matched, f"a subscriber of {topic}")
        self.writers[topic].write(message)

    def all_of(self, topic, kind):
        fresh = self.reader(topic, kind).take()
        self.seen[topic] += fresh
        return self.seen[topic]

    def latest(self, name, kind, is_wanted=lambda _: True, repeating=()):
        """Waits until a topic's newest message is as wanted, and meanwhile repeats some as a sensor would."""

        def look():
            for topic, message in repeating:
                self.send(topic, message)
            return [it for it in self.all_of(f"rt/{name}", kind)[-1:] if is_wanted(it)]

        return until(look, f"the right message on {name}")[0]

    def outcome(self, repeating=(), topic="hillwise/outcome", **keys):
        found = self.latest(
            topic, m.String, lambda it: keys.items() <= json.loads(it.data).items(), repeating
        )
        return json.loads(found.data)
