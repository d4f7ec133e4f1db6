#pragma once

#include "engine/recording/recording.h"

// Takes the recording out of an untrusted bundle, in memory.
namespace npud {

inline constexpr const char* kManifestMember = "manifest.json";
inline constexpr const char* kRecordingMember = "recording.json";
inline constexpr const char* kArtifactsFolder = "artifacts";
inline constexpr uint64_t kLargestRecordingBytes = uint64_t{32} << 20U;

// Errors name the file.
Result<Recording> read_bundle(const std::string& path);

}  // namespace npud
