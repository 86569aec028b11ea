#include "axi_dma.h"

#include <algorithm>
#include <bitset>
#include <cstring>

namespace {

// The receive channel's registers repeat the send channel's.
constexpr uint32_t kChannelStride = 0x30;
enum : uint32_t { kControl = 0, kStatus = 4, kAddress = 0x18, kAddressHigh = 0x1C, kLength = 0x28 };

enum : uint32_t { kRun = 1 << 0, kReset = 1 << 2 };
enum : uint32_t {
  kHalted = 1 << 0,
  kIdle = 1 << 1,
  kInternalError = 1 << 4,
  kSlaveError = 1 << 5,
  kDecodeError = 1 << 6,
  kErrors = kInternalError | kSlaveError | kDecodeError,
  kCompletionIrq = 1 << 12,  // the interrupts' enables have the same places in DMACR
  kErrorIrq = 1 << 14,
  kIrqs = kCompletionIrq | kErrorIrq,
};

constexpr size_t kBeatsBeforeArming = 4;
constexpr unsigned kResetCycles = 16;

}  // namespace

uint32_t AxiDma::Channel::status() const {
  if (busy) return events;
  if (!(control & kRun)) return events | kHalted;
  return finished ? events | kIdle : events;
}

void AxiDma::Channel::finish() {
  busy = false;
  finished = true;
  length = moved;
  events |= kCompletionIrq;
}

void AxiDma::Channel::fail(uint32_t error) {
  busy = false;
  control &= ~kRun;
  events |= error | kErrorIrq;
}

bool AxiDma::Channel::strikes(aesha3_sim_fault kind) {
  if (fault != kind || beats_to_fault) return false;
  fault = AESHA3_SIM_NO_FAULT;
  return true;
}

bool AxiDma::Channel::may_move() {
  if (!busy) return false;
  if (strikes(AESHA3_SIM_INTERNAL_ERROR)) fail(kInternalError);
  if (strikes(AESHA3_SIM_SLAVE_ERROR)) fail(kSlaveError);
  if (strikes(AESHA3_SIM_DECODE_ERROR)) fail(kDecodeError);
  if (strikes(AESHA3_SIM_HANG)) hung = true;
  return busy && !hung;
}

// Returns the beat's TLAST as an injected fault leaves it.
bool AxiDma::Channel::count_beat(bool last) {
  if (strikes(last ? AESHA3_SIM_DROP_TLAST : AESHA3_SIM_EARLY_TLAST)) return !last;
  if (beats_to_fault) --beats_to_fault;
  return last;
}

AxiDma::AxiDma(DmaMemory& memory, unsigned beat_bytes, unsigned length_bits, uint32_t seed)
    : memory_(memory),
      beat_bytes_(beat_bytes),
      length_mask_((uint32_t{1} << length_bits) - 1),
      random_(seed) {}

uint32_t AxiDma::read(uint32_t offset) const {
  if (offset / kChannelStride >= channels_.size()) return 0;
  const Channel& channel = channels_[offset / kChannelStride];
  switch (offset % kChannelStride) {
    case kControl: return reset_cycles_ ? kReset : channel.control;
    case kStatus: return channel.status();
    case kAddress: return channel.address;
    case kAddressHigh: return channel.address >> 32;
    case kLength: return channel.length;
    default: return 0;
  }
}

const char* AxiDma::write(uint32_t offset, uint32_t value) {
  if (offset / kChannelStride >= channels_.size() || reset_cycles_) return nullptr;
  Channel& channel = channels_[offset / kChannelStride];
  const uint32_t which = offset % kChannelStride;
  if (channel.busy && which >= kAddress) return "a DMA channel was reprogrammed in mid-transfer";
  switch (which) {
    case kControl:
      channel.control = value & (channel.events & kErrors ? kIrqs : kIrqs | kRun);
      if (!(value & kRun)) channel.finished = false;
      if (value & kReset) start_reset();
      break;
    case kStatus: channel.events &= ~(value & kIrqs); break;
    case kAddress: channel.address = channel.address >> 32 << 32 | value; break;
    case kAddressHigh: channel.address = uint64_t{value} << 32 | uint32_t(channel.address); break;
    case kLength: return start(channel, value & length_mask_);
  }
  return nullptr;
}

bool AxiDma::awaited(uint32_t offset) const {
  if (offset / kChannelStride >= channels_.size()) return false;
  if (offset % kChannelStride == kControl) return reset_cycles_;
  return offset % kChannelStride == kStatus && channels_[offset / kChannelStride].busy;
}

const char* AxiDma::start(Channel& channel, uint32_t length) {
  if (!(channel.control & kRun) || !length) return nullptr;
  if (channel.address % beat_bytes_) return "a DMA transfer starts at an unaligned address";
  channel.length = length;
  channel.moved = 0;
  channel.busy = true;
  return nullptr;
}

void AxiDma::start_reset() {
  const bool was_sending = channels_[AESHA3_SIM_SEND].busy;
  hard_reset();
  reset_cycles_ = kResetCycles;
  // A packet that is cut short ends with an invalid beat.
  drive();
  offer_.keep = (1 << beat_bytes_) - 1;
  offer_.valid = offer_.last = was_sending;
}

void AxiDma::hard_reset() {
  for (State& channel : channels_) channel = State{};
  offer_.valid = false;
  received_.clear();
  reset_cycles_ = 0;
}

void AxiDma::drive() {
  auto& [send, receive] = channels_;
  const bool send_stalls = stalls(send), receive_stalls = stalls(receive);
  if (!offer_.valid) {
    // Idle cycles and masked bytes carry junk, which the IP has to ignore.
    const uint64_t junk[] = {random_(), random_()};
    std::memcpy(offer_.data.data(), junk, sizeof junk);
    offer_.keep = junk[0] >> 8 & ((1 << beat_bytes_) - 1);
    offer_.last = junk[1] >> 8 & 1;
    if (!send_stalls && send.may_move()) fetch();
  }
  ready_ = reset_cycles_ || (!receive_stalls && received_.size() < kBeatsBeforeArming);
}

bool AxiDma::clock(bool offer_taken, const Beat& result) {
  auto& [send, receive] = channels_;
  const bool sent = offer_.valid && offer_taken, accepted = result.valid && ready_;
  if (sent) offer_.valid = false;
  if (reset_cycles_) {
    if (!--reset_cycles_) offer_.valid = false;
    return true;
  }
  if (sent && send.moved == send.length) send.finish();
  if (accepted) received_.push_back(result);
  for (; !received_.empty() && receive.may_move(); received_.pop_front()) store(received_.front());
  return sent || accepted;
}

void AxiDma::fetch() {
  Channel& send = channels_[AESHA3_SIM_SEND];
  const uint32_t count = std::min(beat_bytes_, send.length - send.moved);
  const uint8_t* source = memory_.at(send.address + send.moved, count);
  if (!source) return send.fail(kDecodeError);
  std::memcpy(offer_.data.data(), source, count);
  send.moved += count;
  offer_.keep = (1 << count) - 1;
  offer_.last = send.count_beat(send.moved == send.length);
  offer_.valid = true;
}

void AxiDma::store(const Beat& beat) {
  Channel& receive = channels_[AESHA3_SIM_RECEIVE];
  const uint32_t count = std::bitset<16>(beat.keep).count();
  if (count > receive.length - receive.moved) return receive.fail(kInternalError);
  uint8_t* target = memory_.at(receive.address + receive.moved, count);
  if (!target) return receive.fail(kDecodeError);
  std::memcpy(target, beat.data.data(), count);
  receive.moved += count;
  if (receive.count_beat(beat.last)) receive.finish();
}

void AxiDma::stall(aesha3_sim_channel which, double share, unsigned longest) {
  Channel& channel = channels_.at(which);
  channel.stall_share = share;
  channel.longest_spell = std::max(longest, 1u);
  channel.spell = 0;
}

bool AxiDma::stalls(Channel& channel) {
  if (channel.stall_share <= 0) return false;
  if (!channel.spell) {
    channel.spell = 1 + random_() % channel.longest_spell;
    channel.stalled = (random_() >> 11) * 0x1p-53 < channel.stall_share;
  }
  --channel.spell;
  return channel.stalled;
}

void AxiDma::inject(aesha3_sim_channel which, aesha3_sim_fault fault, uint64_t after_beats) {
  channels_.at(which).fault = fault;
  channels_.at(which).beats_to_fault = after_beats;
}
