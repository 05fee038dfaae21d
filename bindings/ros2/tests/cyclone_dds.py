"""A participant of Cyclone DDS, with ROS's settings."""

import itertools

from cyclonedds.core import Policy, Qos
from cyclonedds.domain import DomainParticipant
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

RMW_IMPLEMENTATION = "rmw_cyclonedds_cpp"
CLIENTS = itertools.count(0x0123456789ABCDEF)


def policies(latched):
    durability = Policy.Durability.TransientLocal if latched else Policy.Durability.Volatile
    return [Policy.Reliability.Reliable(10**10), Policy.History.KeepLast(100), durability]


class Participant:
    def __init__(self, domain):
        self.entity, self.topics = DomainParticipant(domain), {}

    def topic(self, name, kind):
        if name not in self.topics:
            self.topics[name] = Topic(self.entity, name, kind)
        return self.topics[name]

    def close(self):
        self.entity.__del__()


class Writer:
    def __init__(self, participant, topic, kind, latched=False):
        qos = Qos(*policies(latched), Policy.DataRepresentation(use_cdrv0_representation=True))
        self.entity = DataWriter(participant.entity, participant.topic(topic, kind), qos)

    def matched(self):
        return len(self.entity.get_matched_subscriptions())

    def has_latched_reader(self):
        matched = map(self.entity.get_matched_subscription_data, self.entity.get_matched_subscriptions())
        return any(it.qos[Policy.Durability] == Policy.Durability.TransientLocal for it in matched)

    def write(self, message):
        self.entity.write(message)


class Reader:
    """Nobody knows of it until it is announced."""

    def __init__(self, participant, topic, kind, latched=False):
        self.kind, self.entity = kind, None
        self.arguments = participant.entity, participant.topic(topic, kind), Qos(*policies(latched))

    def announce(self):
        self.entity = DataReader(*self.arguments)

    def matched(self):
        return len(self.entity.get_matched_publications())

    def take(self):
        return [it for it in self.entity.take(100) if isinstance(it, self.kind)]


class Caller:
    """The client and the request's number lead the payload."""

    def __init__(self, writer, reader):
        self.writer, self.reader, self.client, self.calls = writer, reader, next(CLIENTS), 0

    def send(self, kind, fields):
        self.calls += 1
        self.writer.write(kind(self.client, self.calls, *fields))
        return self.calls

    def replies(self):
        return {it.number: it for it in self.reader.take() if it.client == self.client}
