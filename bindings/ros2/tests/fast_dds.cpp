// Fast DDS behind a C interface, for fast_dds.py. Messages pass through as bytes of CDR. The settings, and the pairing
// of requests with replies, are those of ROS's rmw_fastrtps.

#include <cstdint>
#include <cstring>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <fastdds/dds/topic/TypeSupport.hpp>
#include <vector>

using namespace eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;

namespace {

using Bytes = std::vector<uint8_t>;

// Any type, by its name alone.
struct Opaque : TopicDataType {
    explicit Opaque(const char* name) {
        setName(name);
        m_typeSize = 256;
        m_isGetKeyDefined = false;
        auto_fill_type_object(false);
        auto_fill_type_information(false);
    }

    bool serialize(void* data, rtps::SerializedPayload_t* payload) override {
        const auto& bytes = *static_cast<Bytes*>(data);
        std::memcpy(payload->data, bytes.data(), bytes.size());
        payload->length = bytes.size();
        payload->encapsulation = CDR_LE;
        return true;
    }

    bool deserialize(rtps::SerializedPayload_t* payload, void* data) override {
        static_cast<Bytes*>(data)->assign(payload->data, payload->data + payload->length);
        return true;
    }

    std::function<uint32_t()> getSerializedSizeProvider(void* data) override {
        return [data] { return static_cast<Bytes*>(data)->size(); };
    }

    void* createData() override { return new Bytes; }
    void deleteData(void* data) override { delete static_cast<Bytes*>(data); }
    bool getKey(void*, rtps::InstanceHandle_t*, bool) override { return false; }
};

Topic* topic(DomainParticipant* participant, const char* name, const char* type) {
    if (auto* known = participant->lookup_topicdescription(name)) {
        return static_cast<Topic*>(known);
    }
    if (participant->find_type(type).empty()) {
        TypeSupport(new Opaque(type)).register_type(participant);
    }
    return participant->create_topic(name, type, TOPIC_QOS_DEFAULT);
}

template <typename Qos>
Qos reliable(bool is_latched) {
    Qos qos;
    qos.reliability().kind = RELIABLE_RELIABILITY_QOS;
    qos.durability().kind = is_latched ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
    qos.history().depth = 100;
    qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
    qos.data_sharing().off();
    return qos;
}

}  // namespace

extern "C" {

DomainParticipant* open_participant(int domain) {
    return DomainParticipantFactory::get_instance()->create_participant(domain, PARTICIPANT_QOS_DEFAULT);
}

void close_participant(DomainParticipant* participant) {
    participant->delete_contained_entities();
    DomainParticipantFactory::get_instance()->delete_participant(participant);
}

// What is written before the node has discovered the writer is sent again only after a heartbeat. ROS leaves their
// period at 3 s, which most tests need not wait for.
DataWriter* open_writer(DomainParticipant* participant, const char* name, const char* type, bool is_latched,
                        bool has_usual_heartbeat) {
    auto qos = reliable<DataWriterQos>(is_latched);
    if (!has_usual_heartbeat) {
        qos.reliable_writer_qos().times.heartbeatPeriod = {0, 30'000'000};
    }
    auto* publisher = participant->create_publisher(PUBLISHER_QOS_DEFAULT);
    return publisher->create_datawriter(topic(participant, name, type), qos);
}

// It has its GUID, but is not announced until it is enabled.
DataReader* open_reader(DomainParticipant* participant, const char* name, const char* type, bool is_latched) {
    SubscriberQos qos;
    qos.entity_factory().autoenable_created_entities = false;
    auto* subscriber = participant->create_subscriber(qos);
    return subscriber->create_datareader(topic(participant, name, type), reliable<DataReaderQos>(is_latched));
}

bool enable_reader(DataReader* reader) { return reader->enable() == ReturnCode_t::RETCODE_OK; }

int matched_readers(DataWriter* writer) {
    PublicationMatchedStatus status;
    writer->get_publication_matched_status(status);
    return status.current_count;
}

int matched_writers(DataReader* reader) {
    SubscriptionMatchedStatus status;
    reader->get_subscription_matched_status(status);
    return status.current_count;
}

// Gives the message's sequence number, or 0 on a failure. A request names the reader that awaits its reply.
int64_t write_message(DataWriter* writer, const uint8_t* data, size_t size, DataReader* replies) {
    Bytes bytes(data, data + size);
    rtps::WriteParams params;
    if (replies) {
        params.related_sample_identity().writer_guid() = replies->guid();
    }
    return writer->write(&bytes, params) ? params.sample_identity().sequence_number().to64long() : 0;
}

// Hands over each message that has come, with the number of the request that it answers, or 0 if it answers none of
// this reader's.
void take_messages(DataReader* reader, void (*receive)(const uint8_t*, size_t, int64_t)) {
    Bytes bytes;
    SampleInfo info;
    while (reader->take_next_sample(&bytes, &info) == ReturnCode_t::RETCODE_OK) {
        const auto& request = info.related_sample_identity;
        if (info.valid_data) {
            const bool is_own = request.writer_guid() == reader->guid();
            receive(bytes.data(), bytes.size(), is_own ? request.sequence_number().to64long() : 0);
        }
    }
}
}
