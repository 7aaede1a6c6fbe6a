/* The types and constants of HCCL, CANN's library of collectives, that the host runtime uses. */
#ifndef ASCEND_HOST_HCCL_TYPES_H_
#define ASCEND_HOST_HCCL_TYPES_H_

#include <stdint.h>

/* A caller may pass any value, and is told if it is not one of these. */
#ifdef __cplusplus
#define HCCL_OPEN : int
#else
#define HCCL_OPEN
#endif

typedef void* HcclComm;

typedef enum HCCL_OPEN {
  HCCL_SUCCESS = 0,
  HCCL_E_PARA = 1,
  HCCL_E_PTR = 2,
  HCCL_E_INTERNAL = 4,
  HCCL_E_NOT_SUPPORT = 5,
  HCCL_E_REMOTE = 21,
} HcclResult;

typedef enum HCCL_OPEN {
  HCCL_REDUCE_SUM = 0,
  HCCL_REDUCE_PROD = 1,
  HCCL_REDUCE_MAX = 2,
  HCCL_REDUCE_MIN = 3,
} HcclReduceOp;

typedef enum HCCL_OPEN {
  HCCL_DATA_TYPE_INT8 = 0,
  HCCL_DATA_TYPE_INT16 = 1,
  HCCL_DATA_TYPE_INT32 = 2,
  HCCL_DATA_TYPE_FP16 = 3,
  HCCL_DATA_TYPE_FP32 = 4,
  HCCL_DATA_TYPE_INT64 = 5,
  HCCL_DATA_TYPE_UINT64 = 6,
  HCCL_DATA_TYPE_UINT8 = 7,
  HCCL_DATA_TYPE_UINT16 = 8,
  HCCL_DATA_TYPE_UINT32 = 9,
  HCCL_DATA_TYPE_FP64 = 10,
  HCCL_DATA_TYPE_BFP16 = 11,
  HCCL_DATA_TYPE_HIF8 = 14,
  HCCL_DATA_TYPE_FP8E4M3 = 15,
  HCCL_DATA_TYPE_FP8E5M2 = 16,
  HCCL_DATA_TYPE_FP8E8M0 = 17,
} HcclDataType;

typedef enum HCCL_OPEN { HCCL_SEND = 0, HCCL_RECV = 1 } HcclSendRecvType;
typedef enum HCCL_OPEN { HCCL_COMM_CONFIG_COMM_NAME = 2 } HcclCommConfigCapability;

typedef struct HcclRootInfo {
  char internal[4108];
} HcclRootInfo;

/* Only its beginning: each release of CANN appends settings, which tune a card's links. */
typedef struct HcclCommConfig {
  char reserved[24];
  uint32_t hcclBufferSize;
  uint32_t hcclDeterministic;
  char hcclCommName[128];
} HcclCommConfig;

typedef struct HcclSendRecvItem {
  HcclSendRecvType sendRecvType;
  void* buf;
  uint64_t count;
  HcclDataType dataType;
  uint32_t remoteRank;
} HcclSendRecvItem;

#endif /* ASCEND_HOST_HCCL_TYPES_H_ */
