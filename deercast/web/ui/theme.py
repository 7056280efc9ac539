"""Gradio's own controls, in the colours of run.css and with fonts that need no download."""

import gradio as gr

ROLES = {
    "--dc-page": ["body_background_fill", "background_fill_secondary", "input_background_fill"],
    "--dc-card": [
        "block_background_fill",
        "background_fill_primary",
        "button_secondary_background_fill",
        "checkbox_label_background_fill",
    ],
    "--dc-text": ["body_text_color", "button_secondary_text_color"],
    "--dc-muted": [
        "body_text_color_subdued",
        "block_label_text_color",
        "block_title_text_color",
        "input_placeholder_color",
    ],
    "--dc-rule": ["border_color_primary", "block_border_color", "button_secondary_border_color"],
    "--dc-accent": [
        "button_primary_background_fill",
        "button_primary_background_fill_hover",
        "button_primary_border_color",
        "slider_color",
        "color_accent",
        "input_border_color_focus",
    ],
    "--dc-on-accent": ["button_primary_text_color"],
    "--dc-tint": ["button_secondary_background_fill_hover"],
}

THEME = gr.themes.Base(
    primary_hue="emerald",
    secondary_hue="emerald",
    neutral_hue="stone",
    radius_size="lg",
    font=[gr.themes.Font("system-ui"), gr.themes.Font("sans-serif")],
    font_mono=[gr.themes.Font("ui-monospace"), gr.themes.Font("monospace")],
).set(button_border_width="1px")
for colour, names in ROLES.items():
    for name in names:
        setattr(THEME, name, f"var({colour})")
        setattr(THEME, f"{name}_dark", f"var({colour})")
