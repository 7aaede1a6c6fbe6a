/* The part of HCCL's interface that the host runtime implements. It needs Python, for Gloo. */
#ifndef ASCEND_HOST_HCCL_H_
#define ASCEND_HOST_HCCL_H_

#include "ascend_host/acl_types.h"
#include "ascend_host/hccl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Communicators */
HcclResult HcclGetRootInfo(HcclRootInfo* root);
HcclResult HcclCommInitRootInfo(uint32_t size, const HcclRootInfo* root, uint32_t rank,
                                HcclComm* comm);
HcclResult HcclCommInitRootInfoConfig(uint32_t size, const HcclRootInfo* root, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm);
HcclResult HcclCommInitClusterInfoConfig(const char* rank_table, uint32_t rank,
                                         HcclCommConfig* config, HcclComm* comm);
HcclResult HcclCreateSubCommConfig(HcclComm* parent, uint32_t size, uint32_t* members, uint64_t id,
                                   uint32_t rank, HcclCommConfig* config, HcclComm* comm);
HcclResult HcclCommDestroy(HcclComm comm);
HcclResult HcclGetCommName(HcclComm comm, char* name);
HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* error);
uint32_t HcclGetCommConfigCapability(void);

/* Collectives. Counts and offsets are in elements; an array of them is uint64_t, one for each rank.
 */
HcclResult HcclAllReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream);
HcclResult HcclReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream);
HcclResult HcclReduceScatter(void* from, void* to, uint64_t count, HcclDataType type,
                             HcclReduceOp op, HcclComm comm, aclrtStream stream);
HcclResult HcclReduceScatterV(void* from, const void* counts, const void* offsets, void* to,
                              uint64_t count, HcclDataType type, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream);
HcclResult HcclBroadcast(void* buffer, uint64_t count, HcclDataType type, uint32_t root,
                         HcclComm comm, aclrtStream stream);
HcclResult HcclScatter(void* from, void* to, uint64_t count, HcclDataType type, uint32_t root,
                       HcclComm comm, aclrtStream stream);
HcclResult HcclAllGather(void* from, void* to, uint64_t count, HcclDataType type, HcclComm comm,
                         aclrtStream stream);
HcclResult HcclAllGatherV(void* from, uint64_t count, void* to, const void* counts,
                          const void* offsets, HcclDataType type, HcclComm comm,
                          aclrtStream stream);
HcclResult HcclAlltoAll(const void* from, uint64_t from_count, HcclDataType from_type,
                        const void* to, uint64_t to_count, HcclDataType to_type, HcclComm comm,
                        aclrtStream stream);
HcclResult HcclAlltoAllV(const void* from, const void* from_counts, const void* from_offsets,
                         HcclDataType from_type, const void* to, const void* to_counts,
                         const void* to_offsets, HcclDataType to_type, HcclComm comm,
                         aclrtStream stream);
HcclResult HcclAlltoAllVC(const void* from, const void* count_matrix, HcclDataType from_type,
                          const void* to, HcclDataType to_type, HcclComm comm, aclrtStream stream);

/* Between two ranks. Those of one batch, or between the start and end of a group, run together. */
HcclResult HcclSend(void* from, uint64_t count, HcclDataType type, uint32_t peer, HcclComm comm,
                    aclrtStream stream);
HcclResult HcclRecv(void* to, uint64_t count, HcclDataType type, uint32_t peer, HcclComm comm,
                    aclrtStream stream);
HcclResult HcclBatchSendRecv(HcclSendRecvItem* items, uint32_t count, HcclComm comm,
                             aclrtStream stream);
HcclResult HcclGroupStart(void);
HcclResult HcclGroupEnd(void);

#ifdef __cplusplus
}
#endif

#endif /* ASCEND_HOST_HCCL_H_ */
