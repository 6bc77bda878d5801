#include "tables/file.hpp"

#include <cerrno>
#include <system_error>

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace kingme {

#ifdef _WIN32

File::File(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
    if (!stream_) {
        throw std::system_error(errno, std::generic_category());
    }
}

File::~File() = default;

bool File::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
    const std::scoped_lock lock(mutex_);
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    return !stream_.fail();
}

#else

File::File(const std::filesystem::path& path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
        throw std::system_error(errno, std::generic_category());
    }
}

File::~File() { ::close(descriptor_); }

// pread, because forked processes share the place that a seek would set.
bool File::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
    while (!bytes.empty()) {
        const auto got =
            ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (got == 0) {
            return false;
        }
        if (got > 0) {
            offset += got;
            bytes = bytes.subspan(got);
        } else if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category());
        }
    }
    return true;
}

#endif

} // namespace kingme
