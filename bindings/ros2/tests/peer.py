"""The node as a process, and the rest of a ROS system as a participant of Cyclone DDS."""

import json
import math
import os
import signal
import socket
import subprocess
import time
import uuid

import messages as m
from cyclonedds.core import Policy, Qos
from cyclonedds.domain import DomainParticipant
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

# Only so that a broken test ends.
PATIENCE_S = 60
RELIABLE = [Policy.Reliability.Reliable(10**10), Policy.History.KeepLast(100)]
LATCHED = [*RELIABLE, Policy.Durability.TransientLocal]
ROS_WIRE = Policy.DataRepresentation(use_cdrv0_representation=True)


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
        time.sleep(0.02)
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
        self.participant = DomainParticipant(domain)
        for name, message in latched:
            topic = Topic(self.participant, f"rt/{name}", type(message))
            self.writers[topic.name] = DataWriter(self.participant, topic, Qos(*LATCHED, ROS_WIRE))
            self.writers[topic.name].write(message)
        plain = {key: value for key, value in os.environ.items() if not key.startswith(("ROS_", "RMW_"))}
        with log.open("w") as stderr:
            self.process = subprocess.Popen(
                [os.environ["HILLWISE_ROS2"], *map(str, arguments)],
                env={
                    **plain,
                    "ROS_DOMAIN_ID": str(domain),
                    "RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp",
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
            self.participant.__del__()

    def reader(self, topic, kind, policies=LATCHED):
        if topic not in self.readers:
            self.readers[topic] = DataReader(
                self.participant, Topic(self.participant, topic, kind), Qos(*policies)
            )
            self.seen[topic] = []
            until(self.readers[topic].get_matched_publications, f"a publisher of {topic}")
        return self.readers[topic]

    def writer(self, topic, kind, policies=RELIABLE):
        if topic not in self.writers:
            qos = Qos(*policies, ROS_WIRE)
            self.writers[topic] = DataWriter(self.participant, Topic(self.participant, topic, kind), qos)
            until(self.writers[topic].get_matched_subscriptions, f"a subscriber of {topic}")
        return self.writers[topic]

    def send(self, name, message):
        self.writer(f"rt/{name}", type(message), LATCHED if name == "tf_static" else RELIABLE).write(message)

    def all_of(self, topic, kind):
        fresh = self.reader(topic, kind).take(100)
        self.seen[topic] += [it for it in fresh if isinstance(it, kind)]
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


class Client:
    """Of ComputePathToPose."""

    def __init__(self, node, rmw="cyclone", name="compute_path_to_pose"):
        self.node, self.rmw, self.name, self.calls, self.replies = node, rmw, f"{name}/_action", 0, {}
        self.ends = {
            service: (
                node.reader(f"rr/{self.name}/{service}Reply", reply, RELIABLE),
                node.writer(f"rq/{self.name}/{service}Request", request),
                request,
            )
            for service, (request, reply) in vars(m.SERVICES[rmw]).items()
        }
        # Discovery keeps its order: once the node answers a later reader, it knows these too.
        node.latest("hillwise/passable", m.OccupancyGrid)

    def ask(self, service, *fields):
        """Sends a request, and returns a function that waits for its reply."""
        reader, writer, request = self.ends[service]
        self.calls += 1
        head = (0x0123456789ABCDEF, self.calls) if self.rmw == "cyclone" else ()
        writer.write(request(*head, *fields))

        def look():
            for reply in reader.take(100):
                self.replies[service, (reply.client, reply.number) if head else ()] = reply
            return self.replies.pop((service, head), None)

        return lambda: until(look, f"a reply from {service}")

    def offer(self, goal, start=None, planner_id="", goal_id=None):
        goal_id = goal_id or m.UUID(uuid.uuid4().bytes)
        asked = m.Goal(goal, start or stamped(0, 0, frame=""), planner_id, start is not None)
        return goal_id, self.ask("send_goal", goal_id, asked)().accepted

    def plan(self, *question):
        goal_id, accepted = self.offer(*question)
        assert accepted
        return self.ask("get_result", goal_id)()

    def cancel(self, goal_id):
        return self.ask("cancel_goal", m.GoalInfo(goal_id, m.Time(0, 0)))()

    def has_status(self, goal_id, status):
        def is_listed(it):
            return any(goal.goal_info.goal_id == goal_id and goal.status == status for goal in it.status_list)

        return self.node.latest(f"{self.name}/status", m.GoalStatusArray, is_listed)
