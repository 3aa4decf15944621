#pragma once

#include "engine/io/files.h"

#include <google/protobuf/message.h>

namespace tensorflow {
class GraphDef;
}

namespace gs {

/// An arena whose blocks grow large, which suits graphs of many nodes.
std::shared_ptr<google::protobuf::Arena> newArena();

/// An empty message that keeps its own arena alive.
template <class Message>
std::shared_ptr<Message> newMessage()
{
    const auto arena = newArena();
    return {arena, google::protobuf::Arena::CreateMessage<Message>(arena.get())};
}

/// Streams the file, so that its weights are held only once. False if it is no such message.
bool parseBinary(const InputFile& file, google::protobuf::Message& message);
bool parseBinary(std::string_view bytes, google::protobuf::Message& message);

/// Throws an Error that gives the line of the first mistake.
void parseText(std::string_view text, google::protobuf::Message& message);

/// A file's first bytes are text, not a binary message.
bool looksLikeText(std::string_view head);
/// The first word of a text message, after its comments.
std::string firstFieldName(std::string_view text);

/// Binary messages of another type can parse as a GraphDef, but do not give nodes with op names.
bool looksLikeGraph(const tensorflow::GraphDef& graph);

} // namespace gs
