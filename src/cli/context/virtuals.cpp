#include "cli/context/virtuals.hpp"

#include "cli/context/context.hpp"
#include "recipe/index.hpp"
#include "recipe/of_node.hpp"

namespace weft::cli {

spec::Provides provides_in(Context& context) {
    return [&context](const spec::Node& provider, const spec::Spec& wanted) {
        return recipe::node_provides(context.index(), provider, wanted);
    };
}

}  // namespace weft::cli
