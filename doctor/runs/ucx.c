#include <ucp/api/ucp.h>

#include "pair.h"

static ucp_worker_h worker;
static ucp_ep_h peer;

static void progress(void) {
    if (!ucp_worker_progress(worker)) idle();
}

static void finish(ucs_status_ptr_t request) {
    ucs_status_t status = UCS_PTR_STATUS(request);
    if (UCS_PTR_IS_PTR(request)) {
        while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS) progress();
        ucp_request_free(request);
    }
    must(ucs_status_string(status), status);
}

static void exchange(size_t size, long rounds) {
    const ucp_request_param_t plain = {0};
    while (rounds-- > 0) {
        if (rank == 0) finish(ucp_tag_send_nbx(peer, out, size, 0, &plain));
        finish(ucp_tag_recv_nbx(worker, in, size, 0, 0, &plain));
        if (rank == 1) finish(ucp_tag_send_nbx(peer, out, size, 0, &plain));
    }
}

int main(void) {
    become_two();
    choose_memory(rank);
    ucp_context_h context;
    const ucp_params_t wanted = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                 .features = UCP_FEATURE_TAG};
    const ucp_worker_params_t usual = {0};
    MUST(ucp_init(&wanted, NULL, &context));
    MUST(ucp_worker_create(context, &usual, &worker));

    ucp_address_t* address;
    size_t size;
    MUST(ucp_worker_get_address(worker, &address, &size));
    const ucp_ep_params_t other = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                   .address = swap(address, size, NULL)};
    MUST(ucp_ep_create(worker, &other, &peer));

    allocate_buffers();
    measure();
    if (rank == 0) ucp_ep_print_info(peer, stdout);
    swap("", 1, progress);
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
    return 0;
}
