#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "coordinator/coordinator.h"
#include "storage/store.h"

namespace faultgrid {

// The gRPC services of services.proto. What they are given must outlive them.

std::unique_ptr<grpc::Service> MakeBlobService(Store& store, Coordinator& coordinator);
std::unique_ptr<grpc::Service> MakeCatalogService(Store& store, Coordinator& coordinator);
std::unique_ptr<grpc::Service> MakeJobService(Coordinator& coordinator);
std::unique_ptr<grpc::Service> MakeMetaBaseService(Store& store);
std::unique_ptr<grpc::Service> MakeWorkerService(Coordinator& coordinator);
// `identity` has the fields of the status that never change.
std::unique_ptr<grpc::Service> MakeAdminService(Coordinator& coordinator,
                                                v1::GetStatusResponse identity);

}  // namespace faultgrid
