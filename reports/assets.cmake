# What the HTML report embeds.
