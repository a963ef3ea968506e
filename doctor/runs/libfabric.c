/* Messages between reliable unconnected endpoints, the kind that MPI libraries use. */
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>

#include "pair.h"

static struct fid_ep* endpoint;
static struct fid_cq* queue;
static fi_addr_t peer;
static void* descriptor;
static long pending;

static void progress(void) {
    struct fi_cq_entry entry;
    struct fi_cq_err_entry fault = {0};
    const ssize_t count = fi_cq_read(queue, &entry, 1);
    if (count == 1) {
        --pending;
    } else if (count == -FI_EAGAIN) {
        idle();
    } else {
        fi_cq_readerr(queue, &fault, 0);
        fail(fi_strerror(fault.err), count);
    }
}

static void transfer(int sends, size_t size) {
    static struct fi_context2 context;
    ssize_t code;
    while ((code = sends ? fi_send(endpoint, out, size, descriptor, peer, &context)
                         : fi_recv(endpoint, in, size, descriptor, FI_ADDR_UNSPEC, &context)) ==
           -FI_EAGAIN)
        progress();
    must(sends ? "fi_send" : "fi_recv", code);
    for (++pending; pending > 0;) progress();
}

static void exchange(size_t size, long rounds) {
    while (rounds-- > 0) {
        transfer(rank == 0, size);
        transfer(rank == 1, size);
    }
}

static struct fi_info* choose_provider(void) {
    struct fi_info *hints = fi_allocinfo(), *offers;
    hints->caps = FI_MSG | (on_gpu ? FI_HMEM : 0);
    hints->mode = FI_CONTEXT | FI_CONTEXT2;
    hints->ep_attr->type = FI_EP_RDM;
    hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY |
                                  FI_MR_ENDPOINT | FI_MR_HMEM;
    MUST(fi_getinfo(FI_VERSION(FI_MAJOR_VERSION, FI_MINOR_VERSION), NULL, NULL, 0, hints, &offers));
    fi_freeinfo(hints);
    return offers;
}

static struct fid_mr* register_buffers(struct fid_domain* domain, const struct fi_info* info) {
    const struct iovec both = {out, 2 * LARGE};
    struct fi_mr_attr wanted = {.mr_iov = &both, .iov_count = 1, .access = FI_SEND | FI_RECV};
    if (on_gpu) {
        wanted.iface = FI_HMEM_CUDA;
        CUDA(cuCtxGetDevice, (int*), (&wanted.device.cuda));
    }
    struct fid_mr* region;
    MUST(fi_mr_regattr(domain, &wanted, 0, &region));
    if (info->domain_attr->mr_mode & FI_MR_ENDPOINT) {
        MUST(fi_mr_bind(region, &endpoint->fid, 0));
        MUST(fi_mr_enable(region));
    }
    descriptor = fi_mr_desc(region);
    return region;
}

int main(void) {
    become_two();
    choose_memory(rank);
    struct fi_info* info = choose_provider();
    printf("doctor: provider %s on %s\n", info->fabric_attr->prov_name, info->domain_attr->name);

    struct fid_fabric* fabric;
    struct fid_domain* domain;
    struct fid_av* addresses;
    struct fi_av_attr table = {.type = info->domain_attr->av_type};
    struct fi_cq_attr contexts = {.format = FI_CQ_FORMAT_CONTEXT};
    MUST(fi_fabric(info->fabric_attr, &fabric, NULL));
    MUST(fi_domain(fabric, info, &domain, NULL));
    MUST(fi_av_open(domain, &table, &addresses, NULL));
    MUST(fi_cq_open(domain, &contexts, &queue, NULL));
    MUST(fi_endpoint(domain, info, &endpoint, NULL));
    MUST(fi_ep_bind(endpoint, &addresses->fid, 0));
    MUST(fi_ep_bind(endpoint, &queue->fid, FI_TRANSMIT | FI_RECV));
    MUST(fi_enable(endpoint));

    char name[256] = "";
    size_t size = sizeof name;
    MUST(fi_getname(&endpoint->fid, name, &size));
    MUST(fi_av_insert(addresses, swap(name, sizeof name, NULL), 1, &peer, 0, NULL) != 1);

    allocate_buffers();
    struct fid_mr* region = register_buffers(domain, info);
    swap("", 1, NULL);
    measure();
    swap("", 1, progress);
    fi_close(&region->fid);
    return fi_close(&endpoint->fid) != 0; /* which removes its files in /dev/shm */
}
