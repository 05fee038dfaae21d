"""A participant of Fast DDS, through fast_dds.cpp. It has the interface of cyclone_dds.py."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p

RMW_IMPLEMENTATION = "rmw_fastrtps_cpp"
LIBRARY = ctypes.CDLL(os.environ["HILLWISE_FAST_DDS"])
Receiver = ctypes.CFUNCTYPE(None, c_void_p, c_size_t, c_int64)
for name, (result, *arguments) in {
    "open_participant": (c_void_p, c_int),
    "close_participant": (None, c_void_p),
    "open_writer": (c_void_p, c_void_p, c_char_p, c_char_p, c_bool, c_bool),
    "open_reader": (c_void_p, c_void_p, c_char_p, c_char_p, c_bool),
    "enable_reader": (c_bool, c_void_p),
    "matched_readers": (c_int, c_void_p),
    "matched_writers": (c_int, c_void_p),
    "write_message": (c_int64, c_void_p, c_char_p, c_size_t, c_void_p),
    "take_messages": (None, c_void_p, Receiver),
}.items():
    getattr(LIBRARY, name).restype, getattr(LIBRARY, name).argtypes = result, arguments


class Participant:
    has_usual_heartbeat = False

    def __init__(self, domain):
        self.handle = LIBRARY.open_participant(domain)
        assert self.handle

    def open(self, function, topic, kind, *settings):
        handle = function(self.handle, topic.encode(), kind.__idl_typename__.encode(), *settings)
        assert handle
        return handle

    def close(self):
        LIBRARY.close_participant(self.handle)


class Writer:
    def __init__(self, participant, topic, kind, latched=False):
        self.handle = participant.open(
            LIBRARY.open_writer, topic, kind, latched, participant.has_usual_heartbeat
        )

    def matched(self):
        return LIBRARY.matched_readers(self.handle)

    def write(self, message, replies=None):
        data = message.serialize(use_version_2=False)
        number = LIBRARY.write_message(self.handle, data, len(data), replies and replies.handle)
        assert number
        return number


class Reader:
    def __init__(self, participant, topic, kind, latched=False):
        self.kind, self.handle = kind, participant.open(LIBRARY.open_reader, topic, kind, latched)

    def announce(self):
        assert LIBRARY.enable_reader(self.handle)

    def matched(self):
        return LIBRARY.matched_writers(self.handle)

    def numbered(self):
        taken = []
        receive = Receiver(lambda data, size, number: taken.append((number, ctypes.string_at(data, size))))
        LIBRARY.take_messages(self.handle, receive)
        return [(number, self.kind.deserialize(data)) for number, data in taken]

    def take(self):
        return [message for _, message in self.numbered()]


class Caller:
    """The client and the request's number travel beside the payload."""

    def __init__(self, writer, reader):
        self.writer, self.reader = writer, reader

    def send(self, kind, fields):
        return self.writer.write(kind(*fields), self.reader)

    def replies(self):
        return {number: reply for number, reply in self.reader.numbered() if number}
