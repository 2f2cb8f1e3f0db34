#include "sim/timing/memory/memory_port.h"

#include <algorithm>
#include <utility>

namespace aivsim {

using sc_core::sc_time;
using sc_core::sc_time_stamp;
using sc_core::SC_ZERO_TIME;

struct MemoryPort::Transaction final : tlm::tlm_generic_payload {
  explicit Transaction(tlm::tlm_mm_interface* pool) : tlm_generic_payload(pool) { set_extension(&chunk); }
  ~Transaction() override { clear_extension(&chunk); }

  ChunkExtension chunk;
  Ticket* ticket = nullptr;
  uint64_t address = 0;  ///< An interconnect may change the payload's.
  sc_time submitted;
  std::vector<uint8_t> data{0};
  /// Of a kernel's read: what the executor had, and where to say so if the target has something else.
  std::vector<uint8_t> expected;
  Mapping* mapping = nullptr;
};

MemoryPort::MemoryPort(const sc_core::sc_module_name& name, const CoreClock& clock,
                       const Transport& transport)
    : sc_module(name), clock_(clock), transport_(transport) {
  if (transport.most_bytes == 0) throw InputError({}, "a payload must be able to have at least one byte");
  socket.bind(*this);
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = MemoryPort;
  if (transport.is_blocking) {
    SC_THREAD(run_blocking);
  } else {
    SC_METHOD(run_non_blocking);
    sensitive << wake_;
  }
}

MemoryPort::~MemoryPort() = default;

MemoryPort::Transaction& MemoryPort::add(tlm::tlm_command command, uint64_t address, uint32_t bytes,
                                         Ticket& ticket) {
  if (unused_.empty())
    unused_.push_back(
        all_.emplace_back(std::make_unique<Transaction>(static_cast<tlm_mm_interface*>(this))).get());
  Transaction& added = *unsent_.emplace_back(unused_.back());
  unused_.pop_back();
  added.acquire();
  added.chunk.is_first = false;
  added.ticket = &ticket;
  added.submitted = sc_time_stamp();
  added.mapping = nullptr;
  added.data.resize(bytes);
  added.set_command(command);
  added.set_address(added.address = address);
  added.set_data_ptr(added.data.data());
  added.set_data_length(bytes);
  added.set_streaming_width(bytes);
  added.set_dmi_allowed(false);
  added.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  ++ticket.unaccepted;
  ++ticket.unfinished;
  ++unfinished_;
  return added;
}

void MemoryPort::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  unused_.push_back(static_cast<Transaction*>(payload));  // NOLINT(*-static-cast-downcast)
}

uint32_t MemoryPort::first_part(uint64_t address, uint64_t bytes) const {
  return static_cast<uint32_t>(std::min(bytes, transport_.most_bytes - address % transport_.most_bytes));
}

void MemoryPort::load(uint64_t address, std::span<uint8_t> bytes, Ticket& ticket) {
  tlm::tlm_generic_payload debug;
  for (uint32_t part = 0; !bytes.empty(); address += part, bytes = bytes.subspan(part)) {
    part = first_part(address, bytes.size());
    debug.set_read();
    debug.set_address(address);
    debug.set_data_ptr(bytes.data());
    debug.set_data_length(part);
    if (socket->transport_dbg(debug) != part)
      add(tlm::TLM_READ_COMMAND, address, part, ticket).set_data_ptr(bytes.data());
  }
  if (!unsent_.empty()) wake_.notify(SC_ZERO_TIME);
}

void MemoryPort::begin_launch(const Buffers& buffers, const std::vector<uint64_t>& addresses) {
  buffers_ = &buffers;
  mappings_.clear();
  for (const uint64_t address : addresses) mappings_.push_back({address});
}

void MemoryPort::add_data(const MemoryRequest& request, const Span& span, bool writes, Ticket& ticket) {
  Mapping& mapping = mappings_[buffers_->number_at(request.span.address)];
  mapping.is_written = mapping.is_written || writes;
  const uint8_t* data = request.data.data();
  for (uint64_t row = 0; row < span.rows; ++row) {
    const uint64_t end = span.address + row * span.stride + span.bytes;
    for (uint64_t at = end - span.bytes, part = 0; at < end; at += part, data += part) {
      part = first_part(at, end - at);
      Transaction& added = add(writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, at, part, ticket);
      (writes ? added.data : added.expected).assign(data, data + part);
      if (!writes) added.mapping = &mapping;
    }
  }
}

void MemoryPort::submit(const MemoryRequest& request, Ticket& ticket) {
  const size_t first = unsent_.size();
  Span span = request.span;
  if (request.data.empty()) {
    if (const Buffers::Buffer* buffer = buffers_->nearest(span.address))
      span.address += buffer->placed_at - buffer->address;
    add(tlm::TLM_IGNORE_COMMAND, span.address, 1, ticket);
  } else {
    const size_t buffer = buffers_->number_at(span.address);
    span.address += mappings_[buffer].address - buffers_->all()[buffer].address;
    if (!span.write || span.atomic) add_data(request, span, false, ticket);
    if (span.write) add_data(request, span, true, ticket);
  }
  ChunkExtension& chunk = unsent_[first]->chunk;
  chunk.is_first = request.is_chunk;
  chunk.span = span;
  chunk.engine = request.engine;
  chunk.copy = request.copy;
  chunk.service_cycles = chunk.extra_latency = ticket.service_cycles = ticket.extra_latency = 0;
  if (transport_.is_blocking) return wake_.notify(SC_ZERO_TIME);
  submitting_ = &ticket;
  send_requests();
  submitting_ = nullptr;
}

void MemoryPort::send_requests() {
  while (!unsent_.empty() && open_request_ == nullptr) {
    if (next_request_ > sc_time_stamp()) return wake_.notify(next_request_ - sc_time_stamp());
    Transaction& transaction = *(open_request_ = unsent_.front());
    unsent_.pop_front();
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_time delay;
    const tlm::tlm_sync_enum status = socket->nb_transport_fw(transaction, phase, delay);
    if (status == tlm::TLM_UPDATED) take_phase(transaction, phase, delay);
    if (status != tlm::TLM_COMPLETED) continue;
    accept(transaction, delay);
    finish(transaction, delay);
    transaction.release();
  }
}

void MemoryPort::run_non_blocking() {
  while (!responses_.empty() && responses_.front().second <= sc_time_stamp()) {
    Transaction& transaction = *responses_.front().first;
    responses_.pop_front();
    finish(transaction, SC_ZERO_TIME);
    tlm::tlm_phase phase = tlm::END_RESP;
    sc_time delay;
    socket->nb_transport_fw(transaction, phase, delay);
    transaction.release();
  }
  if (!responses_.empty()) wake_.notify(responses_.front().second - sc_time_stamp());
  send_requests();
}

void MemoryPort::run_blocking() {
  for (;;) {
    while (unsent_.empty()) wait(wake_);
    Transaction& transaction = *unsent_.front();
    unsent_.pop_front();
    sc_time delay;
    socket->b_transport(transaction, delay);
    if (delay != SC_ZERO_TIME) wait(delay);
    accept(transaction, SC_ZERO_TIME);
    finish(transaction, SC_ZERO_TIME);
    transaction.release();
  }
}

tlm::tlm_sync_enum MemoryPort::nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                               sc_time& delay) {
  take_phase(dynamic_cast<Transaction&>(payload), phase, delay);
  return tlm::TLM_ACCEPTED;
}

/// A response also ends its request, if that is still open.
void MemoryPort::take_phase(Transaction& transaction, const tlm::tlm_phase& phase, const sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return;
  if (&transaction == open_request_) accept(transaction, delay);
  if (phase == tlm::BEGIN_RESP) responses_.emplace_back(&transaction, sc_time_stamp() + delay);
  wake_.notify(delay);
}

void MemoryPort::accept(Transaction& transaction, const sc_time& delay) {
  open_request_ = nullptr;
  next_request_ = sc_time_stamp() + delay;
  Ticket& ticket = *transaction.ticket;
  if (next_request_ > transaction.submitted) ticket.accepted_at = clock_.cycle_from(next_request_);
  if (transaction.chunk.is_first) {
    ticket.service_cycles = transaction.chunk.service_cycles;
    ticket.extra_latency = transaction.chunk.extra_latency;
  }
  if (--ticket.unaccepted == 0 && &ticket != submitting_) ticket.changed->notify(SC_ZERO_TIME);
}

void MemoryPort::finish(Transaction& transaction, const sc_time& delay) {
  Ticket& ticket = *transaction.ticket;
  if (const sc_time at = sc_time_stamp() + delay; at > transaction.submitted)
    ticket.finished_at = std::max(ticket.finished_at, clock_.cycle_from(at));
  if (transaction.is_response_error()) {
    if (!refusal_) {
      refusal_ = {Severity::kError,
                  kinds::kOutOfBounds,
                  fmt::format("the memory answers {} to a {} of {} bytes at {:#x}",
                              transaction.get_response_string(), transaction.is_write() ? "write" : "read",
                              transaction.get_data_length(), transaction.address),
                  {}};
    }
  } else if (transaction.mapping != nullptr && !transaction.mapping->first_changed &&
             transaction.data != transaction.expected) {
    transaction.mapping->first_changed = transaction.address;
  }
  --unfinished_;
  if (--ticket.unfinished == 0 && &ticket != submitting_) ticket.changed->notify(SC_ZERO_TIME);
}

/// In a buffer that the kernel writes too, a read may differ just because values run ahead of time.
std::vector<Diagnostic> MemoryPort::take_findings() {
  std::vector<Diagnostic> findings;
  if (refusal_) findings.push_back(*std::exchange(refusal_, std::nullopt));
  for (size_t i = 0; i < mappings_.size(); ++i) {
    if (!mappings_[i].first_changed || mappings_[i].is_written) continue;
    findings.push_back(
        {Severity::kWarning,
         kinds::kRace,
         fmt::format("{} changed near {:#x} while the kernel ran, and the kernel computed with what "
                     "was there at its launch; write it before the launch",
                     buffers_->all()[i].name, *mappings_[i].first_changed),
         {}});
  }
  mappings_.clear();
  return findings;
}

}  // namespace aivsim
