"""The callers of the node's services and actions, as Nav2 has them."""

import uuid

import messages as m
from peer import dds, stamped, until

THROUGH_POSES = "compute_path_through_poses"
CLEAR = "global_costmap/clear_entirely_global_costmap"


class Service:
    """As in ROS, it is ready once it has discovered the server, whether or not the server has discovered it."""

    def __init__(self, node, name, kinds, listens=True):
        self.name, (self.request, reply), self.replies = name, kinds, {}
        self.reader = dds.Reader(node.participant, f"rr/{name}Reply", reply)
        writer = dds.Writer(node.participant, f"rq/{name}Request", self.request)
        self.caller = dds.Caller(writer, self.reader)
        if listens:
            self.reader.announce()
        until(lambda: writer.matched() and (not listens or self.reader.matched()), f"the server of {name}")

    def ask(self, *fields):
        """Sends a request, and returns a function that waits for its reply."""
        number = self.caller.send(self.request, fields or [0])

        def look():
            self.replies.update(self.caller.replies())
            return self.replies.pop(number, None)

        return lambda: until(look, f"a reply from {self.name}")

    def call(self, *fields):
        return self.ask(*fields)()


class Client:
    """Of one of the two actions."""

    def __init__(self, node, action="compute_path_to_pose", namespace=""):
        self.node, self.name, (self.goal, services) = node, f"{namespace}{action}/_action", m.ACTIONS[action]
        self.services = {
            name: Service(node, f"{self.name}/{name}", kinds) for name, kinds in services.items()
        }

    def ask(self, service, *fields):
        return self.services[service].ask(*fields)

    def offer(self, goal, start=None, planner_id="", goal_id=None):
        goal_id = goal_id or m.UUID(uuid.uuid4().bytes)
        asked = self.goal(goal, start or stamped(0, 0, frame=""), planner_id, start is not None)
        return goal_id, self.ask("send_goal", goal_id, asked)().accepted

    def plan(self, *question):
        goal_id, accepted = self.offer(*question)
        assert accepted
        return self.ask("get_result", goal_id)()

    def fails(self, code, *question):
        """Checks that a goal fails with this code, and returns its outcome."""
        reply = self.plan(*question)
        assert (reply.status, reply.result.path.poses) == (m.ABORTED, [])
        if m.DISTRIBUTION == "jazzy":
            assert reply.result.error_code == code
            return self.node.outcome(error_code=code, reason=reply.result.error_msg)
        return self.node.outcome(error_code=code)

    def cancel(self, goal_id):
        return self.ask("cancel_goal", m.GoalInfo(goal_id, m.Time(0, 0)))()

    def has_status(self, goal_id, status):
        def is_listed(it):
            return any(goal.goal_info.goal_id == goal_id and goal.status == status for goal in it.status_list)

        return self.node.latest(f"{self.name}/status", m.GoalStatusArray, is_listed)


class Manager:
    """Asks what Nav2's lifecycle manager asks."""

    CONFIGURE, CLEANUP, ACTIVATE, DEACTIVATE, SHUTDOWN = 1, 2, 3, 4, 5

    def __init__(self, node, name="hillwise", namespace=""):
        self.node, self.bond = node, f"{namespace}bond"
        self.getter = Service(node, f"{namespace}{name}/get_state", m.GetState)
        self.changer = Service(node, f"{namespace}{name}/change_state", m.ChangeState)

    def state(self):
        state = self.getter.call().current_state
        return state.id, state.label

    def change(self, transition, label=""):
        return self.changer.call(m.Transition(transition, label)).success

    def start(self):
        """Returns a heartbeat."""
        assert self.change(self.CONFIGURE) and self.state() == (2, "inactive")
        assert self.change(self.ACTIVATE) and self.state() == (3, "active")
        return self.heartbeat(lambda it: it.active)

    def heartbeat(self, is_wanted):
        self.node.reader(f"rt/{self.bond}", m.BondStatus, latched=False)
        return self.node.latest(self.bond, m.BondStatus, is_wanted)
