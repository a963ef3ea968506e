# What a package manager's users look for by habit: a man page, and completion where
# each shell finds it by itself.
set(page "${PROJECT_BINARY_DIR}/share/man/man1/weft.1")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/man/man1")
add_custom_command(OUTPUT "${page}"
    COMMAND weft help --all --format man > "${page}"
    DEPENDS weft COMMENT "Writing the man page" VERBATIM)
add_custom_target(man_page ALL DEPENDS "${page}")
add_dependencies(product man_page)

install(FILES "${page}" DESTINATION share/man/man1)
install(FILES shell/completion/weft.bash DESTINATION share/bash-completion/completions RENAME weft)
install(FILES shell/completion/weft.fish DESTINATION share/fish/vendor_completions.d)
# The first is zsh's own name for the folder, and the second Debian's.
foreach(folder site-functions vendor-completions)
    install(FILES shell/completion/_weft DESTINATION share/zsh/${folder})
endforeach()
