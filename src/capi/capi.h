/* The C interface under Python's Spec, Version and Target, so that recipes and the solver share
 * one parser and one `satisfies`, and one build of weft serves every Python.
 *
 * Abstract values cross as their text: parsing costs less than the call from Python does, and
 * leaves nothing to free. Only a graph of concrete specs is a handle.
 *
 * A failed call returns NULL or -1, and weft_error() says why. A returned string lasts until the
 * thread's next call. Functions called `describe` return a JSON object.
 */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char* weft_error(void);

const char* weft_version_key(const char* version); /* text that sorts as the version does */
const char* weft_version_describe(const char* version);
const char* weft_versions_describe(const char* set);
const char* weft_versions_intersection(const char* a, const char* b);
int weft_versions_satisfy(const char* a, const char* b);

const char* weft_spec_describe(const char* spec);
const char* weft_spec_constrain(const char* a, const char* b);
const char* weft_spec_format(const char* spec, const char* pattern);
int weft_spec_satisfies(const char* a, const char* b);
int weft_spec_intersects(const char* a, const char* b);

struct weft_graph;
/* Whether the node with this hash provides the virtual, such as "mpi@3:". */
typedef int (*weft_provides)(const char* hash,
                             const char* wanted); /* NOLINT(modernize-use-using) */

struct weft_graph* weft_graph_new(void);
void weft_graph_free(struct weft_graph* graph);
/* Adds the nodes of a spec.json document, and returns its roots' hashes with spaces between. */
const char* weft_graph_add(struct weft_graph* graph, const char* document);
int weft_node_set_prefix(struct weft_graph* graph, const char* hash, const char* prefix);
const char* weft_node_describe(struct weft_graph* graph, const char* hash);
const char* weft_node_json(struct weft_graph* graph, const char* hash);
/* The hash of `spec[name]`, or "". */
const char* weft_node_find(struct weft_graph* graph, const char* hash, const char* name);
const char* weft_node_format(struct weft_graph* graph, const char* hash, const char* pattern);
int weft_node_satisfies(struct weft_graph* graph, const char* hash, const char* spec,
                        weft_provides provides);

const char* weft_host_describe(void);
const char* weft_target_names(void); /* with spaces between */
const char* weft_target_describe(const char* name);
const char* weft_target_flags(const char* name, const char* compiler, const char* version);
int weft_target_has_feature(const char* name, const char* feature);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
