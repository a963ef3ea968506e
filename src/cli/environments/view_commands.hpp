// `env view`.
#pragma once

namespace weft::cli {

class Arguments;
class Context;

int run_env_view(Arguments& args, Context& context);

}  // namespace weft::cli
