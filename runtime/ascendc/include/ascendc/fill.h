// InitOutput, which fills GM with a value by way of the UB that the TPipe has not handed out.
#pragma once

#include "ascendc/copy.h"
#include "ascendc/pipe.h"
#include "ascendc/vector.h"

namespace AscendC {

template <class T>
void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = 0) {
  LocalTensor<T> spare;
  PopStackBuffer<T, TPosition::LCM>(spare);
  aivsim::ascendc::require_ub_room(spare.address_.bufferAddr, ONE_BLK_SIZE);
  const uint32_t piece = Std::min(spare.GetSize(), uint32_t{MAX_REPEAT_TIMES * ONE_BLK_SIZE / sizeof(T)});
  Duplicate(spare, value, piece);
  const TEventID event = GetTPipePtr()->FetchEventID(HardEvent::V_MTE3);
  SetFlag<HardEvent::V_MTE3>(event);
  WaitFlag<HardEvent::V_MTE3>(event);
  for (uint64_t done = 0; done < count; done += piece) {
    const auto bytes = static_cast<uint32_t>(Std::min(count - done, piece) * sizeof(T));
    DataCopyPad(dst[done], spare, DataCopyExtParams(1, bytes, 0, 0, 0));
  }
}

}  // namespace AscendC
