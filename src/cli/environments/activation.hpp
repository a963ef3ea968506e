// `env activate` and `env deactivate`.
#pragma once

namespace weft::cli {

class Arguments;
class Context;

int run_env_activate(Arguments& args, Context& context);
int run_env_deactivate(Arguments& args, Context& context);

}  // namespace weft::cli
